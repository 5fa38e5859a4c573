//! The thread that compresses and writes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use nuclear_ros_core::{Clock, Time};

use super::bag::Bag;
use super::counters::RecorderCounters;
use super::destination::Destination;
use super::queue::Queue;
use super::rosbag2;
use crate::format::{self, Table, key, record};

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
        self.queue.end(result.map_err(|error| error.to_string()));
    }

    fn write(&self, destination: Destination, start: Time) -> io::Result<()> {
        let sink = Sink {
            file: Some(destination.open()?),
            counters: self.counters.clone(),
        };
        let mut bag = Bag::new(BufWriter::new(sink))?;
        let version = format::VERSION.to_string();
        bag.describe(record::RUN, &table([(key::FORMAT, version)]))?;
        bag.describe(record::NOTES, &self.notes)?;
        bag.describe(record::SETTINGS, &self.settings)?;

        while let Some(batch) = self.queue.next_batch() {
            batch.into_iter().try_for_each(|entry| bag.add(&entry))?;
            bag.flush()?;
        }

        let duration = (self.clock.timer_time() - start).as_nanos();
        let lost = self.counters.read().lost.to_string();
        let end = [(key::DURATION, duration.to_string()), (key::LOST, lost)];
        bag.describe(record::END, &table(end))?;
        let yaml = rosbag2::metadata(&self.file_name, bag.topics(), bag.span());
        bag.describe("rosbag2", &table([("serialized_metadata", yaml)]))?;
        bag.finish()
    }
}

fn table<const N: usize>(pairs: [(&str, String); N]) -> Table {
    pairs.map(|(key, value)| (key.to_owned(), value)).into()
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
