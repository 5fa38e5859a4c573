//! Reads recordings as one stream of packets.

use super::log::{IndexState, Log};
use super::{Error, Packet};
use nuclear_ros_core::Time;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

/// The packets of one or more files, with one of each file in memory at a time.
///
/// Each file is read in the order that it was written, and of their next packets the earliest goes
/// first. Damage is skipped and logged. An `Err` ends the file that it names, and the others go on.
pub struct Reader {
    logs: Vec<Log>,
    /// The next packet of each log, by its time and then the log's place.
    waiting: BTreeMap<(Time, usize), Packet>,
    error: Option<Error>,
}

impl Reader {
    /// Opens the files, each plain or under gzip, and their indexes where they have any.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut reader = Self {
            logs: Vec::new(),
            waiting: BTreeMap::new(),
            error: None,
        };
        for (place, path) in paths.into_iter().enumerate() {
            reader.logs.push(Log::open(path.as_ref())?);
            reader.read_ahead(place)?;
        }
        Ok(reader)
    }

    /// How many bytes have been skipped as damaged so far.
    pub fn skipped_bytes(&self) -> u64 {
        self.logs.iter().map(|log| log.damage().bytes).sum()
    }

    pub(super) fn first_path(&self) -> &Path {
        self.logs.first().map_or(Path::new("nothing"), Log::path)
    }

    /// The files that have no index.
    pub(super) fn unindexed(&self) -> impl Iterator<Item = &Path> {
        let logs = self.logs.iter();
        logs.filter(|log| log.index_state() == IndexState::Missing)
            .map(Log::path)
    }

    fn read_ahead(&mut self, place: usize) -> Result<(), Error> {
        let log = &mut self.logs[place];
        let before = log.index_state();
        if let Some(entry) = log.next().transpose()? {
            self.waiting
                .insert((entry.packet.time, place), entry.packet);
        }
        if log.index_state() != before {
            tracing::warn!(
                "{}: its index is stale, so some packets may lack their subtype and stamp",
                log.path().display()
            );
        }
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Packet, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.error.take() {
            return Some(Err(error));
        }
        let ((_, place), packet) = self.waiting.pop_first()?;
        self.error = self.read_ahead(place).err();
        Some(Ok(packet))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths = Vec::from_iter(self.logs.iter().map(Log::path));
        f.debug_tuple("Reader").field(&paths).finish()
    }
}
