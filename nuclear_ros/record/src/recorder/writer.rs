//! The thread that compresses and writes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use mcap::records::{MessageHeader, Metadata};
use mcap::write::NoSeek;
use mcap::{Compression, McapError, McapResult, WriteOptions};
use nuclear_ros_core::{Clock, Time};

use super::channel::Channel;
use super::counters::RecorderCounters;
use super::destination::Destination;
use super::queue::{Entry, Queue};
use super::rosbag2::{self, Topic};
use crate::format::{self, Table, key, record};

/// A player holds a chunk at a time.
const CHUNK_BYTES: u64 = 4 << 20;

/// All that the thread needs.
pub(super) struct Writer {
    pub(super) queue: Arc<Queue>,
    pub(super) counters: RecorderCounters,
    pub(super) clock: Clock,
    pub(super) file_name: String,
    pub(super) notes: Table,
    pub(super) settings: Table,
}

impl Writer {
    /// `start` is the run's, in timer time.
    pub(super) fn run(self, destination: Destination, start: Time) {
        let result = self.write(destination, start);
        self.queue.end(result.map_err(|error| match error {
            McapError::Io(cause) => cause.to_string(),
            other => other.to_string(),
        }));
    }

    fn write(&self, destination: Destination, start: Time) -> McapResult<()> {
        let sink = Sink {
            file: Some(destination.open()?),
            counters: self.counters.clone(),
        };
        let mut bag = Bag::new(sink)?;
        let version = format::VERSION.to_string();
        bag.describe(record::RUN, table([(key::FORMAT, version)]))?;
        bag.describe(record::NOTES, self.notes.clone())?;
        bag.describe(record::SETTINGS, self.settings.clone())?;

        while let Some(batch) = self.queue.next_batch() {
            batch.into_iter().try_for_each(|entry| bag.add(&entry))?;
            bag.mcap.flush()?;
        }

        let duration = (self.clock.timer_time() - start).as_nanos();
        let lost = self.counters.read().lost.to_string();
        let end = [(key::DURATION, duration.to_string()), (key::LOST, lost)];
        bag.describe(record::END, table(end))?;
        let yaml = rosbag2::metadata(&self.file_name, &bag.topics, bag.span.unwrap_or_default());
        bag.describe("rosbag2", table([("serialized_metadata", yaml)]))?;
        bag.mcap.finish()?;
        Ok(bag.mcap.into_inner().flush()?)
    }
}

fn table<const N: usize>(pairs: [(&str, String); N]) -> Table {
    pairs.map(|(key, value)| (key.to_owned(), value)).into()
}

struct Bag {
    mcap: mcap::Writer<NoSeek<BufWriter<Sink>>>,
    topics: Vec<Topic>,
    /// The earliest and the latest log time.
    span: Option<(u64, u64)>,
}

impl Bag {
    /// It never seeks back, so what is on the disk is always a valid beginning of the file.
    fn new(sink: Sink) -> McapResult<Self> {
        let options = WriteOptions::new()
            .profile("ros2")
            .library(concat!("nuclear_ros ", env!("CARGO_PKG_VERSION")))
            .disable_seeking(true)
            .chunk_size(Some(CHUNK_BYTES))
            .compression(Some(Compression::Zstd))
            .compression_level(1)
            .compression_threads(0)
            .calculate_data_section_crc(false);
        Ok(Self {
            mcap: options.create(NoSeek::new(BufWriter::new(sink)))?,
            topics: Vec::new(),
            span: None,
        })
    }

    fn describe(&mut self, name: &str, metadata: Table) -> McapResult<()> {
        let name = name.to_owned();
        self.mcap.write_metadata(&Metadata { name, metadata })
    }

    fn add(&mut self, entry: &Entry) -> McapResult<()> {
        let time = format::to_log_time(entry.time);
        let (first, last) = self.span.unwrap_or((time, time));
        self.span = Some((first.min(time), last.max(time)));
        let topic = self.topic(&entry.channel)?;
        topic.messages += 1;
        let header = MessageHeader {
            channel_id: topic.id,
            sequence: entry.sequence,
            log_time: time,
            publish_time: time,
        };
        self.mcap.write_to_known_channel(&header, &entry.payload)
    }

    fn topic(&mut self, channel: &Arc<Channel>) -> McapResult<&mut Topic> {
        let is_it = |topic: &Topic| Arc::ptr_eq(&topic.channel, channel);
        if let Some(index) = self.topics.iter().position(is_it) {
            return Ok(&mut self.topics[index]);
        }
        let (ros_type, mcap) = (channel.ros_type, &mut self.mcap);
        let definition = ros_type.full_definition();
        let schema = mcap.add_schema(ros_type.name(), "ros2msg", definition.as_bytes())?;
        Ok(self.topics.push_mut(Topic {
            id: mcap.add_channel(schema, &channel.topic, format::CDR, &channel.metadata)?,
            channel: channel.clone(),
            messages: 0,
        }))
    }
}

/// Counts bytes as the file takes them. After an error it writes no more, so nothing follows a gap.
struct Sink {
    file: Option<File>,
    counters: RecorderCounters,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        /// Small enough that a slow disk is seen to get somewhere.
        const PIECE: usize = 64 << 10;

        let file = self.file.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let piece = &bytes[..bytes.len().min(PIECE)];
        file.write_all(piece).inspect_err(|_| self.file = None)?;
        (self.counters).update(|counts| counts.bytes += piece.len() as u64);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
