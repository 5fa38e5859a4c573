//! Writes a recording and its index.

use super::index::{self, Record};
use super::output::Output;
use super::packet::{Header, MAX_PAYLOAD};
use super::{Error, Packet};
use nuclear_ros_core::Time;
use std::fs;
use std::path::Path;

/// Writes packets to a new file, and their records to its index.
///
/// Dropping it completes both files too, but only [`finish`](Self::finish) can say if that fails.
#[derive(Debug)]
pub struct Writer {
    packets: Output,
    index: Output,
    offset: u64,
}

impl Writer {
    /// Creates the file, under gzip if its name ends in `.gz` or `.nbz`, and an index with `.idx`
    /// added to that name. It is an error if either exists.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let is_compressed = path
            .extension()
            .is_some_and(|end| end == "gz" || end == "nbz");
        let packets = Output::create(path, is_compressed)?;
        let index = Output::create(&index::path_for(path), true)
            .inspect_err(|_| _ = fs::remove_file(path))?;
        Ok(Self {
            packets,
            index,
            offset: 0,
        })
    }

    /// Appends a packet.
    pub fn write(&mut self, packet: &Packet) -> Result<(), Error> {
        let length = packet.payload.len();
        if length > MAX_PAYLOAD {
            return Err(self.refuse(format!("it has {length} bytes, of at most {MAX_PAYLOAD}")));
        }
        let earliest = packet.time.min(packet.stamp);
        if earliest < Time::ZERO {
            return Err(self.refuse(format!("its time is negative: {earliest}")));
        }
        self.packets.write(&Header::bytes_for(packet))?;
        self.packets.write(&packet.payload)?;
        let record = Record::of(packet, self.offset);
        self.offset += packet.size() as u64;
        self.index.write(&record.bytes())
    }

    /// Hands all packets so far to the operating system, so that they outlive the process.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.packets.flush()?;
        self.index.flush()
    }

    /// Completes both files, and waits until they are on the disk.
    pub fn finish(self) -> Result<(), Error> {
        self.packets.finish()?;
        self.index.finish()
    }

    /// Deletes both files, if no packet has been written.
    pub(super) fn discard_if_empty(self) {
        if self.offset == 0 {
            _ = [&self.packets, &self.index].map(|output| fs::remove_file(output.path()));
        }
    }

    fn refuse(&self, cause: String) -> Error {
        let path = self.packets.path().to_owned();
        Error::Unwritable { path, cause }
    }
}
