//! What became of a node's messages.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

/// Reads a node's counts from any thread, even after its plant has ended. Get it from
/// [`NetworkNode::counters`](super::NetworkNode::counters).
#[derive(Clone, Debug)]
pub struct NetworkCounters(Arc<Mutex<NetworkCounts>>);

/// How many messages, of all types, met each fate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetworkCounts {
    /// Handed to the network.
    pub sent: u64,
    /// Not sent: displaced from a full queue, or refused by the network.
    pub unsent: u64,
    /// Not sent, because no peer had the name that they were addressed to.
    pub unaddressed: u64,
    /// Arrived and were decoded.
    pub received: u64,
    /// Arrived, and could not be decoded as their type.
    pub undecodable: u64,
    /// Arrived, and were larger than the largest message.
    pub oversized: u64,
    /// Arrived while reactions still held too many bytes of their type.
    pub overflowed: u64,
}

impl NetworkCounters {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    /// The counts so far.
    pub fn read(&self) -> NetworkCounts {
        self.0.lock().clone()
    }

    /// Adds to one count, and returns its new value.
    pub(super) fn add(&self, count: fn(&mut NetworkCounts) -> &mut u64, messages: u64) -> u64 {
        let mut counts = self.0.lock();
        let count = count(&mut counts);
        *count += messages;
        *count
    }

    /// Counts a lost message. The cause tends to last, so repeats are logged ever more rarely.
    pub(super) fn lose(&self, count: fn(&mut NetworkCounts) -> &mut u64, what: fmt::Arguments<'_>) {
        let so_far = self.add(count, 1);
        if so_far.is_power_of_two() {
            tracing::warn!("dropped {what} ({so_far} so far)");
        }
    }
}
