//! Lays a recording out as MCAP. It never seeks back, so the disk always has a valid beginning.
//!
//! The `mcap` crate's writer keeps each chunk's index in memory to the end, some 20 MB an hour for
//! a robot with a camera. Here they go to a `spool`. The tests read the result with that crate.

mod chunk;
mod record;
mod spool;

use std::io::{self, Write};
use std::sync::Arc;

use mcap::MAGIC;
use mcap::records::op;

use self::chunk::Chunk;
use self::record::Record;
use self::spool::Spool;
use super::channel::Channel;
use super::queue::Entry;
use super::rosbag2::Topic;
use crate::format::{self, Table};

/// A player holds a chunk at a time.
const CHUNK_BYTES: usize = 4 << 20;

pub(super) struct Bag<W> {
    output: Output<W>,
    chunk: Chunk,
    topics: Vec<Topic>,
    span: Span,
    /// Names and definitions. Ids count from 1.
    schemas: Vec<(&'static str, String)>,
    summary: Summary,
}

/// The records that end the file.
#[derive(Default)]
struct Summary {
    schemas: Spool,
    channels: Spool,
    chunk_indexes: Spool,
    metadata_indexes: Spool,
    chunks: u32,
    metadata: u32,
}

impl<W: Write> Bag<W> {
    pub(super) fn new(file: W) -> io::Result<Self> {
        let mut output = Output {
            file,
            offset: 0,
            checksum: None,
        };
        let library = concat!("nuclear_ros ", env!("CARGO_PKG_VERSION"));
        output.write_all(MAGIC)?;
        output.write_all(&Record::new(op::HEADER).text("ros2").text(library).bytes())?;
        Ok(Self {
            output,
            chunk: Chunk::new()?,
            topics: Vec::new(),
            span: Span::default(),
            schemas: Vec::new(),
            summary: Summary::default(),
        })
    }

    pub(super) fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The earliest and the latest log time.
    pub(super) fn span(&self) -> (u64, u64) {
        self.span.ends()
    }

    /// Writes a metadata record.
    pub(super) fn describe(&mut self, name: &str, metadata: &Table) -> io::Result<()> {
        self.end_chunk()?;
        let record = Record::new(op::METADATA).text(name).table(metadata).bytes();
        let index = Record::new(op::METADATA_INDEX).u64(self.output.offset);
        let index = index.u64(record.len() as u64).text(name);
        self.summary.metadata_indexes.push(&index.bytes());
        self.summary.metadata += 1;
        self.output.write_all(&record)
    }

    pub(super) fn add(&mut self, entry: &Entry) -> io::Result<()> {
        let topic = self.topic(&entry.channel)?;
        topic.messages += 1;
        let (channel, time) = (topic.id, format::to_log_time(entry.time));
        self.span.include(time);
        (self.chunk).add(channel, entry.sequence, time, &entry.payload);
        match self.chunk.len() < CHUNK_BYTES {
            true => Ok(()),
            false => self.end_chunk(),
        }
    }

    /// Gives the file all that was added.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.end_chunk()?;
        self.output.flush()
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.end_chunk()?;
        let (statistics, summary, mut output) = (self.statistics(), self.summary, self.output);
        // A checksum of 0 is none. Each chunk has its own.
        output.write_all(&Record::new(op::DATA_END).u32(0).bytes())?;

        output.checksum = Some(crc32fast::Hasher::new());
        let (summary_start, mut offsets) = (output.offset, Vec::new());
        for (opcode, group) in [
            (op::SCHEMA, summary.schemas),
            (op::CHANNEL, summary.channels),
            (op::STATISTICS, statistics),
            (op::CHUNK_INDEX, summary.chunk_indexes),
            (op::METADATA_INDEX, summary.metadata_indexes),
        ] {
            let start = output.offset;
            group.copy_to(&mut output)?;
            if output.offset > start {
                let record = Record::new(op::SUMMARY_OFFSET).raw(&[opcode]);
                offsets.extend(record.u64(start).u64(output.offset - start).bytes());
            }
        }
        let footer = Record::new(op::FOOTER)
            .u64(summary_start)
            .u64(output.offset);
        output.write_all(&offsets)?;
        output.write_all(&footer.bytes_before(size_of::<u32>()))?;
        let checksum = output.checksum.take().unwrap_or_default().finalize();
        output.write_all(&checksum.to_le_bytes())?;
        output.write_all(MAGIC)?;
        output.flush()
    }

    fn end_chunk(&mut self) -> io::Result<()> {
        if self.chunk.len() > 0 {
            let index = self.chunk.write_to(&mut self.output)?;
            self.summary.chunk_indexes.push(&index);
            self.summary.chunks += 1;
        }
        Ok(())
    }

    fn topic(&mut self, channel: &Arc<Channel>) -> io::Result<&mut Topic> {
        let is_it = |topic: &Topic| Arc::ptr_eq(&topic.channel, channel);
        if let Some(index) = self.topics.iter().position(is_it) {
            return Ok(&mut self.topics[index]);
        }
        let id = u16::try_from(self.topics.len() + 1)
            .map_err(|_| io::Error::other("MCAP has no room for more than 65,535 channels"))?;
        let record = Record::new(op::CHANNEL).u16(id).u16(self.schema(channel));
        let record = record.text(&channel.topic).text(format::CDR);
        let record = record.table(&channel.metadata).bytes();
        self.chunk.define(&record);
        self.summary.channels.push(&record);
        Ok(self.topics.push_mut(Topic {
            id,
            channel: channel.clone(),
            messages: 0,
        }))
    }

    /// There are no more of them than channels, so the id fits.
    fn schema(&mut self, channel: &Channel) -> u16 {
        let schema = (
            channel.ros_type.name(),
            channel.ros_type.full_definition().to_string(),
        );
        if let Some(index) = self.schemas.iter().position(|known| *known == schema) {
            return index as u16 + 1;
        }
        let id = self.schemas.len() as u16 + 1;
        let record = Record::new(op::SCHEMA).u16(id).text(schema.0);
        let record = record.text("ros2msg").text(&schema.1).bytes();
        self.chunk.define(&record);
        self.summary.schemas.push(&record);
        self.schemas.push(schema);
        id
    }

    fn statistics(&self) -> Spool {
        let (topics, (first, last), attachments) = (&self.topics, self.span(), 0);
        let record = Record::new(op::STATISTICS)
            .u64(topics.iter().map(|topic| topic.messages).sum())
            .u16(self.schemas.len() as u16)
            .u32(topics.len() as u32)
            .u32(attachments)
            .u32(self.summary.metadata)
            .u32(self.summary.chunks)
            .u64(first)
            .u64(last)
            .list(topics, |it, topic| it.u16(topic.id).u64(topic.messages));
        let mut group = Spool::default();
        group.push(&record.bytes());
        group
    }
}

/// The earliest and the latest of some times.
#[derive(Default)]
struct Span(Option<(u64, u64)>);

impl Span {
    fn include(&mut self, time: u64) {
        let (first, last) = self.0.unwrap_or((time, time));
        self.0 = Some((first.min(time), last.max(time)));
    }

    fn ends(&self) -> (u64, u64) {
        self.0.unwrap_or_default()
    }
}

/// The file, and how much of it has been written.
struct Output<W> {
    file: W,
    offset: u64,
    /// Of the summary.
    checksum: Option<crc32fast::Hasher>,
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.offset += written as u64;
        if let Some(checksum) = &mut self.checksum {
            checksum.update(&bytes[..written]);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
