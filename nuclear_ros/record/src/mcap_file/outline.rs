//! One quick pass over a file, which finds where its messages are without reading them.
//!
//! It needs no index, so a file whose writer was killed is read like any other.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;

use mcap::MAGIC;
use mcap::records::op;

use super::channels::Channels;
use super::records::{Fault, Fields};
use crate::format::Table;

/// An opcode and a length.
const PREFIX: u64 = 9;
/// The most that is read of a schema, a channel or a metadata record.
const MAX_DESCRIPTION_BYTES: u64 = 16 << 20;
/// Messages outside chunks are read in runs of about this size.
const RUN_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Outline {
    pub(super) blocks: Vec<Block>,
    pub(super) channels: Channels,
    /// This library's own metadata records.
    pub(super) metadata: BTreeMap<String, Table>,
    pub(super) ending: Ending,
}

/// A chunk, or a run of messages.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) offset: u64,
    pub(super) length: u64,
    /// The earliest and the latest log time.
    pub(super) first: u64,
    pub(super) last: u64,
}

#[derive(Default)]
pub(super) enum Ending {
    /// All of the data is there.
    Whole,
    /// The file stops before its data does.
    #[default]
    Cut,
    /// The records cannot be followed past this offset.
    Damaged(u64, Fault),
}

impl Outline {
    pub(super) fn of(file: &File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        let mut reader = BufReader::with_capacity(4096, file);
        let mut bytes = Vec::new();
        read(&mut reader, MAGIC.len() as u64, &mut bytes)?;
        if bytes != MAGIC {
            return Err(io::Error::other(what_else(&bytes)));
        }

        let (mut outline, mut offset) = (Self::default(), MAGIC.len() as u64);
        let damage = loop {
            read(&mut reader, PREFIX, &mut bytes)?;
            let prefix = bytes.split_first();
            let prefix =
                prefix.and_then(|(&opcode, rest)| Some((opcode, Fields(rest).u64().ok()?)));
            let room = size.saturating_sub(offset + PREFIX);
            let Some((opcode @ 1.., length)) = prefix.filter(|&(_, length)| length <= room) else {
                let fault = "a record has no opcode, or goes past the end of the file";
                break ends_as_mcap(file, size).then_some(fault.into());
            };
            let wanted = match opcode {
                op::CHUNK | op::MESSAGE => 16,
                op::SCHEMA | op::CHANNEL | op::METADATA => MAX_DESCRIPTION_BYTES,
                _ => 0,
            };
            read(&mut reader, wanted.min(length), &mut bytes)?;
            reader.seek_relative((length - bytes.len() as u64) as i64)?;
            match outline.add(opcode, Fields(&bytes), offset, PREFIX + length) {
                Ok(()) if opcode == op::FOOTER => break None,
                Ok(()) => offset += PREFIX + length,
                Err(fault) => break Some(fault),
            }
        };
        // A damaged summary loses nothing.
        if let (Ending::Cut, Some(fault)) = (&outline.ending, damage) {
            outline.ending = Ending::Damaged(offset, fault);
        }
        Ok(outline)
    }

    fn add(
        &mut self,
        opcode: u8,
        mut fields: Fields<'_>,
        offset: u64,
        length: u64,
    ) -> Result<(), Fault> {
        let block = |first, last| Block {
            offset,
            length,
            first,
            last,
        };
        match opcode {
            op::SCHEMA => self.channels.add_schema(fields)?,
            op::CHANNEL => self.channels.add_channel(fields)?,
            op::CHUNK => self.blocks.push(block(fields.u64()?, fields.u64()?)),
            op::MESSAGE => {
                let (_channel, _sequence, time) = (fields.u16()?, fields.u32()?, fields.u64()?);
                self.add_to_run(block(time, time));
            }
            op::METADATA => {
                let name = fields.string()?;
                if name.starts_with("nuclear_ros") {
                    self.metadata.insert(name, fields.table()?);
                }
            }
            op::DATA_END | op::FOOTER => self.ending = Ending::Whole,
            _ => {}
        }
        Ok(())
    }

    fn add_to_run(&mut self, message: Block) {
        let has_room = |run: &&mut Block| {
            run.offset + run.length == message.offset && run.length + message.length <= RUN_BYTES
        };
        match self.blocks.last_mut().filter(has_room) {
            Some(run) => {
                run.length += message.length;
                (run.first, run.last) = (run.first.min(message.first), run.last.max(message.last));
            }
            None => self.blocks.push(message),
        }
    }
}

/// Replaces `bytes` with the next `length`, or with as many as there are.
fn read(reader: &mut impl Read, length: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    bytes.clear();
    reader.take(length).read_to_end(bytes).map(drop)
}

fn ends_as_mcap(file: &File, size: u64) -> bool {
    let mut end = [0; MAGIC.len()];
    let offset = size.saturating_sub(end.len() as u64);
    offset > 0 && file.read_exact_at(&mut end, offset).is_ok() && end == MAGIC
}

fn what_else(beginning: &[u8]) -> &'static str {
    match beginning {
        [] => "it is empty",
        b"SQLite f" => "it is an SQLite bag: make an MCAP file of it with `ros2 bag convert`",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "it is compressed as a whole: expand it with `zstd -d`",
        _ => "it is not an MCAP file",
    }
}
