//! The messages of any MCAP file, in order, with one chunk or a few in memory.

mod channels;
mod outline;
mod records;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use mcap::records::op;
use nuclear_ros_core::Time;

pub(crate) use self::channels::Channel;
use self::outline::{Block, Ending, Outline};
use self::records::{Fault, Fields, MAX_BLOCK_BYTES};
use crate::format::{self, Table, record};

pub(crate) struct Message {
    pub(crate) channel: Arc<Channel>,
    pub(crate) time: Time,
    pub(crate) payload: Vec<u8>,
}

pub(crate) struct McapFile {
    file: File,
    /// Its blocks are those that are still to be read, the next one last.
    outline: Outline,
    /// A bag is played by time. A recording is played as it was written, since its clock may jump.
    is_by_time: bool,
    /// By time, if that counts, and then by when they were read.
    loaded: BTreeMap<(u64, u64), Message>,
    loaded_bytes: u64,
    messages_read: u64,
}

impl McapFile {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        match fs::metadata(path)? {
            it if it.is_dir() => Err(io::Error::other(
                "it is a folder: name the .mcap file in it",
            ))?,
            it if !it.is_file() => Err(io::Error::other("it is not a file"))?,
            _ => {}
        }
        let file = File::open(path)?;
        let mut outline = Outline::of(&file)?;
        let is_by_time = !outline.metadata.contains_key(record::RUN);
        // Without a summary, a chunk may need the channels of any that was written before it.
        if is_by_time && !outline.channels.by_id.is_empty() {
            outline.blocks.sort_by_key(|block| block.first);
        }
        outline.blocks.reverse();
        Ok(Self {
            file,
            outline,
            is_by_time,
            loaded: BTreeMap::new(),
            loaded_bytes: 0,
            messages_read: 0,
        })
    }

    pub(crate) fn metadata(&self, name: &str) -> Option<&Table> {
        self.outline.metadata.get(name)
    }

    /// All of them if the file has a summary, and otherwise those that have come so far.
    pub(crate) fn channels(&self) -> impl Iterator<Item = &Arc<Channel>> {
        self.outline.channels.by_id.values()
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        matches!(self.outline.ending, Ending::Cut)
    }

    /// The earliest time in the next block, which is known even if its contents are damaged.
    pub(crate) fn first_time(&self) -> Option<Time> {
        Some(format::from_log_time(self.outline.blocks.last()?.first))
    }

    /// The latest time of the messages that are still to come, as far as the chunks tell.
    pub(crate) fn last_time(&self) -> Option<Time> {
        let blocks = self.outline.blocks.iter();
        let times = blocks.map(|block| format::from_log_time(block.last));
        (times.chain(self.loaded.values().map(|message| message.time))).max()
    }

    /// The next message. After an error it goes on with the next block.
    pub(crate) fn next(&mut self) -> Result<Option<Message>, String> {
        while let Some(block) = self.block_to_load() {
            let loaded = self.load(block);
            loaded.map_err(|fault| damaged(block.offset, &fault))?;
        }
        if let Some((_, message)) = self.loaded.pop_first() {
            self.loaded_bytes -= weight(&message);
            return Ok(Some(message));
        }
        match std::mem::replace(&mut self.outline.ending, Ending::Whole) {
            Ending::Damaged(offset, fault) => Err(damaged(offset, &fault)),
            ending => {
                self.outline.ending = ending;
                Ok(None)
            }
        }
    }

    /// The next block, if it may hold the next message. Past a limit, order gives way to memory.
    fn block_to_load(&mut self) -> Option<Block> {
        let earliest = self.loaded.first_key_value().map(|((time, _), _)| *time);
        let may_overlap = self.is_by_time && self.loaded_bytes < MAX_BLOCK_BYTES;
        (self.outline.blocks)
            .pop_if(|block| earliest.is_none_or(|time| may_overlap && block.first < time))
    }

    fn load(&mut self, block: Block) -> Result<(), Fault> {
        if block.length > MAX_BLOCK_BYTES {
            return Err(records::too_large(block.length));
        }
        let mut bytes = vec![0; block.length as usize];
        let read = self.file.read_exact_at(&mut bytes, block.offset);
        read.map_err(|error| error.to_string())?;
        let mut records = Fields(&bytes);
        while !records.0.is_empty() {
            match records.record()? {
                (op::CHUNK, mut chunk) => {
                    let contents = chunk.chunk()?;
                    let mut records = Fields(&contents);
                    while !records.0.is_empty() {
                        self.take(records.record()?)?;
                    }
                }
                other => self.take(other)?,
            }
        }
        Ok(())
    }

    fn take(&mut self, (opcode, mut fields): (u8, Fields<'_>)) -> Result<(), Fault> {
        let channels = &mut self.outline.channels;
        match opcode {
            op::SCHEMA => channels.add_schema(fields)?,
            op::CHANNEL => channels.add_channel(fields)?,
            op::MESSAGE => {
                let (id, _sequence) = (fields.u16()?, fields.u32()?);
                let (time, _published) = (fields.u64()?, fields.u64()?);
                let channel = channels.by_id.get(&id);
                let message = Message {
                    channel: channel.ok_or("a message has no channel")?.clone(),
                    time: format::from_log_time(time),
                    payload: fields.0.to_vec(),
                };
                self.loaded_bytes += weight(&message);
                self.messages_read += 1;
                let time = if self.is_by_time { time } else { 0 };
                self.loaded.insert((time, self.messages_read), message);
            }
            _ => {}
        }
        Ok(())
    }
}

fn weight(message: &Message) -> u64 {
    (size_of::<Message>() + message.payload.len()) as u64
}

fn damaged(offset: u64, fault: &str) -> String {
    format!("it is damaged at byte {offset}: {fault}")
}
