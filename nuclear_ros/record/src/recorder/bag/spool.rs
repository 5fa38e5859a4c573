//! Bytes that are gathered all through a recording, and needed only at its end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;

const PIECE: usize = 64 << 10;

/// Keeps all but its last piece in a temporary file, or in memory if none can be written.
#[derive(Default)]
pub(super) struct Spool {
    file: Option<File>,
    in_file: u64,
    in_memory: Vec<u8>,
}

impl Spool {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        let pieces = self.in_memory.len() / PIECE;
        self.in_memory.extend(bytes);
        if self.in_memory.len() / PIECE > pieces && self.spill().is_ok() {
            self.in_file += self.in_memory.len() as u64;
            self.in_memory.clear();
        }
    }

    pub(super) fn copy_to(self, output: &mut impl Write) -> io::Result<()> {
        if let Some(file) = self.file {
            io::copy(&mut file.take(self.in_file), output)?;
        }
        output.write_all(&self.in_memory)
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        file.write_all_at(&self.in_memory, self.in_file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(mut spool: Spool) -> usize {
        let bytes = Vec::from_iter((0..100_000_u32).flat_map(u32::to_le_bytes));
        bytes.chunks(211).for_each(|part| spool.push(part));
        let (in_memory, mut copy) = (spool.in_memory.len(), Vec::new());
        spool.copy_to(&mut copy).unwrap();
        assert!(copy == bytes);
        in_memory
    }

    #[test]
    fn it_gives_back_all_and_holds_only_a_piece() {
        assert!(fill(Spool::default()) < PIECE);
    }

    #[test]
    fn a_full_disk_loses_nothing() {
        let file = File::options()
            .read(true)
            .write(true)
            .open("/dev/full")
            .ok();
        assert_eq!(
            fill(Spool {
                file,
                ..Spool::default()
            }),
            400_000
        );
    }
}
