//! A sliding view of a file's bytes, whether or not it is under gzip.

use flate2::bufread::MultiGzDecoder;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;

const GZIP_MAGIC: [u8; 3] = [0x1F, 0x8B, 0x08];

/// How much is read at once.
pub(super) const STEP: usize = 64 << 10;

enum Origin {
    Plain(File),
    Gzip(Box<MultiGzDecoder<BufReader<File>>>),
}

/// Where a gzip stream stopped making sense.
pub(super) struct Break {
    pub(super) cause: io::Error,
    /// The compressed bytes after that.
    pub(super) unread: u64,
}

/// Holds the bytes from the reading position on, as far as has been asked for. It grows only by
/// bytes that are really there.
pub(super) struct Window {
    origin: Origin,
    buffer: Vec<u8>,
    start: usize,
    offset: u64,
    has_ended: bool,
    broken: Option<Break>,
}

impl Window {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        let mut magic = [0; 3];
        let origin = match file.read_at(&mut magic, 0).map(|_| magic)? {
            GZIP_MAGIC => Origin::Gzip(Box::new(MultiGzDecoder::new(BufReader::new(file)))),
            _ => Origin::Plain(file),
        };
        Ok(Self {
            origin,
            buffer: Vec::new(),
            start: 0,
            offset: 0,
            has_ended: false,
            broken: None,
        })
    }

    pub(super) fn is_compressed(&self) -> bool {
        matches!(self.origin, Origin::Gzip(_))
    }

    /// The reading position, in uncompressed bytes.
    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// Why the bytes ended early, if they did.
    pub(super) fn broken(&self) -> Option<&Break> {
        self.broken.as_ref()
    }

    /// The next `length` bytes, or as many as there are.
    pub(super) fn ahead(&mut self, length: usize) -> io::Result<&[u8]> {
        while self.held() < length && !self.has_ended {
            self.read_more()?;
        }
        let end = self.start + length.min(self.held());
        Ok(&self.buffer[self.start..end])
    }

    /// Copies the bytes at `distance` into `bytes`, and returns those that there are. What lies
    /// between is read only if the file is compressed.
    pub(super) fn peek<'a>(
        &mut self,
        distance: usize,
        bytes: &'a mut [u8],
    ) -> io::Result<&'a [u8]> {
        let count = match &self.origin {
            Origin::Plain(file) if distance > self.held() + STEP => {
                file.read_at(bytes, self.offset + distance as u64)?
            }
            _ => {
                let ahead = self.ahead(distance + bytes.len())?;
                ahead.get(distance..).unwrap_or_default().read(bytes)?
            }
        };
        Ok(&bytes[..count])
    }

    /// Moves past bytes that [`ahead`](Self::ahead) has shown.
    pub(super) fn advance(&mut self, length: usize) {
        assert!(length <= self.held());
        self.start += length;
        self.offset += length as u64;
    }

    fn held(&self) -> usize {
        self.buffer.len() - self.start
    }

    fn read_more(&mut self) -> io::Result<()> {
        // Never moving more bytes than have been passed keeps the time linear.
        if self.start >= self.held() {
            self.buffer.drain(..std::mem::take(&mut self.start));
        }
        let origin: &mut dyn Read = match &mut self.origin {
            Origin::Plain(file) => file,
            Origin::Gzip(decoder) => decoder,
        };
        let read = origin.take(STEP as u64).read_to_end(&mut self.buffer);
        self.has_ended = !matches!(read, Ok(STEP));
        match (read, &mut self.origin) {
            (Err(cause), Origin::Gzip(decoder)) if cause.raw_os_error().is_none() => {
                let file = decoder.get_mut();
                let length = file.get_ref().metadata()?.len();
                let unread = length.saturating_sub(file.stream_position()?);
                self.broken = Some(Break { cause, unread });
                Ok(())
            }
            (read, _) => read.map(drop),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_follows_neither_the_size_of_a_file_nor_how_far_ahead_one_peeks() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(100 * STEP as u64).unwrap();
        let mut window = Window::open(file.path()).unwrap();
        assert_eq!(window.peek(99 * STEP, &mut [1; 4]).unwrap(), [0; 4]);
        while let length @ 1.. = window.ahead(1000).unwrap().len() {
            window.advance(length);
        }
        assert_eq!(window.offset(), 100 * STEP as u64);
        assert!(window.buffer.capacity() <= 4 * STEP);
    }
}
