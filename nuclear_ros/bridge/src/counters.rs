//! What became of each topic's messages.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::transport::Incident;

/// Reads a bridge's counts from any thread, even after its plant has ended. Get it from
/// [`Bridge::counters`](crate::Bridge::counters).
#[derive(Clone, Debug)]
pub struct TopicCounters(Arc<Mutex<Vec<Tally>>>);

impl TopicCounters {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// The counts of each export and import so far, in the order that they were declared. The list
    /// is empty until the plant is built.
    pub fn read(&self) -> Vec<TopicCounts> {
        let tallies = self.0.lock();
        let counts = tallies.iter().map(|tally| tally.0.lock().clone());
        counts.collect()
    }

    pub(crate) fn add(&self, direction: Direction, topic: &str) -> Tally {
        let tally = Tally(Arc::new(Mutex::new(TopicCounts {
            direction,
            topic: topic.to_owned(),
            total: 0,
            dropped: 0,
            malformed: 0,
            failed: 0,
            lost: 0,
            throttled: 0,
            mismatches: 0,
        })));
        self.0.lock().push(tally.clone());
        tally
    }
}

/// Which way a topic is mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the plant to ROS.
    Export,
    /// From ROS to the plant.
    Import,
}

impl fmt::Display for Direction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Export => "export",
            Self::Import => "import",
        })
    }
}

/// The counts of one export or import.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TopicCounts {
    /// Whether it is an export or an import.
    pub direction: Direction,
    /// The topic's full name, after remapping.
    pub topic: String,
    /// Messages dealt with, including the losses below. An export that is not latched counts none
    /// while nobody subscribes.
    pub total: u64,
    /// Those that found a queue full, or that were waiting when the mirror stopped.
    pub dropped: u64,
    /// Those that arrived and were not valid CDR of the topic's type, or that the transport
    /// refused. A co-message that is never read is never checked.
    pub malformed: u64,
    /// Those whose conversion failed or panicked, or that could not be encoded or sent. Each is
    /// also a [`Failure`](nuclear_ros_core::Failure) of the plant.
    pub failed: u64,
    /// Those that were sent to an import and never arrived, going by gaps in their numbers. They
    /// are not in the total.
    pub lost: u64,
    /// Those that a newer one replaced under the topic's [maximum rate](crate::Topic::max_rate).
    pub throttled: u64,
    /// Not messages, but the ends of other nodes that were found to have another type, type hash
    /// or a QoS that does not fit. Each is logged once.
    pub mismatches: u64,
}

impl fmt::Display for TopicCounts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} {}: {} in all, {} dropped, {} malformed, {} failed",
            self.direction, self.topic, self.total, self.dropped, self.malformed, self.failed
        )?;
        if self.throttled > 0 {
            write!(formatter, ", {} throttled", self.throttled)?;
        }
        if self.mismatches > 0 {
            write!(formatter, ", {} mismatched", self.mismatches)?;
        }
        match self.lost {
            0 => Ok(()),
            lost => write!(formatter, ", and {lost} lost on the way"),
        }
    }
}

/// The writing end of one topic's counts.
#[derive(Clone, Debug)]
pub(crate) struct Tally(Arc<Mutex<TopicCounts>>);

impl Tally {
    pub(crate) fn update<R>(&self, change: impl FnOnce(&mut TopicCounts) -> R) -> R {
        change(&mut self.0.lock())
    }

    pub(crate) fn counter_of_incidents(&self) -> impl Fn(&Incident) + use<> {
        let tally = self.clone();
        move |incident| {
            tally.update(|counts| match *incident {
                Incident::Lost(count) => counts.lost = counts.lost.saturating_add(count),
                Incident::Refused(_) => {
                    counts.total += 1;
                    counts.malformed += 1;
                }
                Incident::Unsent => counts.dropped += 1,
                Incident::Mismatch(_) => counts.mismatches += 1,
            });
        }
    }
}
