//! What each reaction has done, and why it did not do more.
//!
//! Drops, failures and missed deadlines are always counted. Two more levels can be switched on and
//! off while the plant runs, and cost nothing while they are off:
//!
//! - [`PlantHandle::measure`](crate::PlantHandle::measure) fills each reaction's histograms of
//!   waiting and running time.
//! - [`PlantHandle::observe`](crate::PlantHandle::observe) gets a [`TaskRecord`] for every task.

mod histogram;
mod measurement;
mod observers;
mod record;

pub use histogram::Histogram;
pub(crate) use measurement::{Birth, Measurements};
pub(crate) use observers::Observation;
pub use observers::{Measuring, Observer};
pub use record::{TaskId, TaskRecord};

use crate::DropReason;
use crate::reaction::Reaction;

/// One reaction's figures. Get them from [`PlantHandle::statistics`](crate::PlantHandle::statistics)
/// or [`ReactionHandle::statistics`](crate::ReactionHandle::statistics).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReactionStatistics {
    /// As in `BallDetector::detect`.
    pub name: String,
    /// How often it was triggered and did not run, for each reason that has occurred.
    pub drops: Vec<(DropReason, u64)>,
    /// How often it panicked or returned an error.
    pub failures: u64,
    /// How many of its tasks ended after their [deadline](crate::Binding::deadline).
    pub missed_deadlines: u64,
    /// From each task's creation to its start, in real time, while the plant was measuring.
    pub waiting: Histogram,
    /// From each task's start to its end, likewise. Its count is the number of runs.
    pub running: Histogram,
}

impl ReactionStatistics {
    pub(crate) fn of(reaction: &Reaction) -> Self {
        let (waiting, running) = reaction.measurements.histograms();
        Self {
            name: reaction.name.to_string(),
            drops: reaction.drops.counts(),
            failures: reaction.failures.count(),
            missed_deadlines: reaction.measurements.missed_deadlines(),
            waiting,
            running,
        }
    }
}
