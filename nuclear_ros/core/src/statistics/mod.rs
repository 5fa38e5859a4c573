//! What each reaction has done, and why it did not do more.

use crate::DropReason;
use crate::reaction::Reaction;

/// One reaction's figures. Get them from [`PlantHandle::statistics`](crate::PlantHandle::statistics).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReactionStatistics {
    /// As in `BallDetector::detect`.
    pub name: String,
    /// How often it was triggered and did not run, for each reason that has occurred.
    pub drops: Vec<(DropReason, u64)>,
    /// How often it panicked or returned an error.
    pub failures: u64,
}

impl ReactionStatistics {
    pub(crate) fn of(reaction: &Reaction) -> Self {
        Self {
            name: reaction.name.to_string(),
            drops: reaction.drops.counts(),
            failures: reaction.failures.count(),
        }
    }
}
