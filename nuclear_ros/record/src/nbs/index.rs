//! The `.idx` file beside a recording: a record of each packet, in the same order.

use super::window::Window;
use super::{Error, Packet};
use nuclear_ros_core::Time;
use std::io;
use std::path::{Path, PathBuf};

/// Where the index of `recording` belongs.
pub(super) fn path_for(recording: &Path) -> PathBuf {
    recording.with_added_extension("idx")
}

/// What an index says of one packet.
pub(super) struct Record {
    type_hash: u64,
    subtype: u32,
    stamp: u64,
    /// Among the uncompressed bytes.
    offset: u64,
    size: u32,
}

impl Record {
    const SIZE: usize = 32;

    pub(super) fn of(packet: &Packet, offset: u64) -> Self {
        Self {
            type_hash: packet.type_hash,
            subtype: packet.subtype,
            stamp: packet.stamp.as_nanos().cast_unsigned(),
            offset,
            size: packet.size() as u32,
        }
    }

    /// Takes from `packet` only what the recording itself does not say.
    pub(super) fn describe_as(&mut self, packet: &Packet) {
        let Self { subtype, stamp, .. } = Self::of(packet, self.offset);
        (self.subtype, self.stamp) = (subtype, stamp);
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (type_hash, rest) = bytes.split_first_chunk()?;
        let (subtype, rest) = rest.split_first_chunk()?;
        let (stamp, rest) = rest.split_first_chunk()?;
        let (offset, rest) = rest.split_first_chunk()?;
        Some(Self {
            type_hash: u64::from_le_bytes(*type_hash),
            subtype: u32::from_le_bytes(*subtype),
            stamp: u64::from_le_bytes(*stamp),
            offset: u64::from_le_bytes(*offset),
            size: u32::from_le_bytes(*rest.first_chunk()?),
        })
    }

    pub(super) fn bytes(&self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        bytes[..8].copy_from_slice(&self.type_hash.to_le_bytes());
        bytes[8..12].copy_from_slice(&self.subtype.to_le_bytes());
        bytes[12..20].copy_from_slice(&self.stamp.to_le_bytes());
        bytes[20..28].copy_from_slice(&self.offset.to_le_bytes());
        bytes[28..].copy_from_slice(&self.size.to_le_bytes());
        bytes
    }
}

/// Reads an index in step with its recording, and believes only the records that fit a packet.
pub(super) struct Index {
    path: PathBuf,
    window: Window,
    is_stale: bool,
}

impl Index {
    /// Opens the index of `recording`, if it has one.
    pub(super) fn beside(recording: &Path) -> Result<Option<Self>, Error> {
        // Offsets do not change when a recording is compressed later, so its index still serves.
        let before_gzip =
            (recording.extension() == Some("gz".as_ref())).then(|| recording.with_extension("idx"));
        let mut paths = std::iter::once(path_for(recording)).chain(before_gzip);
        let Some(path) = paths.find(|path| path.exists()) else {
            return Ok(None);
        };
        Ok(Some(Self {
            window: Window::open(&path).map_err(Error::reading(&path))?,
            path,
            is_stale: false,
        }))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a packet so far had no record, or a record no packet.
    pub(super) fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Gives the packet at `offset` its subtype and stamp, and returns whether they are known.
    pub(super) fn complete(&mut self, packet: &mut Packet, offset: u64) -> Result<bool, Error> {
        let record = self.seek(offset).map_err(Error::reading(&self.path))?;
        let fits = |record: &Record| {
            record.type_hash == packet.type_hash && record.size as usize == packet.size()
        };
        let Some(record) = record.filter(fits) else {
            self.is_stale = true;
            return Ok(false);
        };
        packet.subtype = record.subtype;
        packet.stamp = Time::from_nanos(record.stamp.cast_signed());
        Ok(true)
    }

    /// Says that the recording has ended.
    pub(super) fn end(&mut self) -> Result<(), Error> {
        let rest = self.window.ahead(1).map_err(Error::reading(&self.path))?;
        self.is_stale |= !rest.is_empty();
        self.is_stale |= self.window.broken().is_some();
        Ok(())
    }

    fn seek(&mut self, offset: u64) -> io::Result<Option<Record>> {
        loop {
            let ahead = self.window.ahead(2 * Record::SIZE)?;
            let mut records = ahead.chunks(Record::SIZE).filter_map(Record::parse);
            let (Some(record), next) = (records.next(), records.next()) else {
                return Ok(None);
            };
            // A damaged offset that is too large would otherwise hide every record after it.
            let is_out_of_order = next.is_some_and(|next| next.offset == offset);
            if record.offset > offset && !is_out_of_order {
                return Ok(None);
            }
            self.window.advance(Record::SIZE);
            if record.offset == offset {
                return Ok(Some(record));
            }
            self.is_stale = true;
        }
    }
}
