//! What has become of the messages that a recorder heard.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::Error;

/// Reads a recorder's counts from any thread, even after its plant has ended. Get it from
/// [`Recorder::counters`](crate::Recorder::counters).
#[derive(Clone, Debug)]
pub struct RecorderCounters(Arc<Mutex<RecorderCounts>>);

/// A recorder's counts. Messages that are still waiting are in neither.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecorderCounts {
    /// The messages that are in the file, its own events included.
    pub written: u64,
    /// Those that found the queue full, could not be encoded, or came after an error.
    pub lost: u64,
    /// The size of the file.
    pub bytes: u64,
    /// Why the recording ended early, if it did.
    pub error: Option<Error>,
}

impl RecorderCounters {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    /// The counts so far.
    pub fn read(&self) -> RecorderCounts {
        self.0.lock().clone()
    }

    /// Whether the recording has got this far. Ask after the plant has been dropped, to know that
    /// the file was completed.
    ///
    /// # Errors
    /// If it ended early, as on a full disk. Single messages that were [lost](RecorderCounts::lost)
    /// are no error.
    pub fn check(&self) -> Result<(), Error> {
        self.read().error.map_or(Ok(()), Err)
    }

    pub(super) fn update<R>(&self, change: impl FnOnce(&mut RecorderCounts) -> R) -> R {
        change(&mut self.0.lock())
    }
}
