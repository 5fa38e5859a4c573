//! Counts the tasks that did not run, by cause, and says so where that points to a fault.

use super::Reaction;
use crate::statistics::Birth;
use crate::sync::Mutex;
use crate::{Time, names};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// Why a reaction was triggered and did not run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DropReason {
    /// The input with this name had no value. For a message, it is its [`name`](crate::Message::name).
    Missing(&'static str),
    /// The message with this name was older than the reaction accepts.
    Stale(&'static str),
    /// Under `all_of`, a trigger came a second time before the one with this name came once.
    Unmatched(&'static str),
    /// This many tasks existed already, the most that `single` or `buffer` allows.
    Limit(usize),
    /// A newer task took its place, under `keep_newest`.
    Superseded,
    /// This many of the reaction's tasks were waiting already, the most that the plant allows.
    QueueFull(usize),
    /// A timer's tick was due while the one before was still waiting, or the timer fell behind.
    MissedTick,
    /// The reaction or its reactor was switched off.
    Disabled,
    /// The plant was draining or had stopped.
    ShuttingDown,
    /// A word panicked while the task was being made.
    Panicked,
    /// A word of the user's refused it, for this reason.
    Refused(&'static str),
    /// Its trigger was to be emitted after a delay, and this many messages were waiting for theirs.
    TooManyDelayed(usize),
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(input) => write!(f, "no {}", names::short_type_name(input)),
            Self::Stale(input) => write!(f, "{} too old", names::short_type_name(input)),
            Self::Unmatched(input) => write!(f, "no fresh {}", names::short_type_name(input)),
            Self::Limit(1) => f.write_str("single task busy"),
            Self::Limit(tasks) => write!(f, "buffer of {tasks} full"),
            Self::Superseded => f.write_str("superseded by a newer task"),
            Self::QueueFull(tasks) => write!(f, "queue of {tasks} full"),
            Self::MissedTick => f.write_str("missed tick"),
            Self::Disabled => f.write_str("disabled"),
            Self::ShuttingDown => f.write_str("shutting down"),
            Self::Panicked => f.write_str("a word panicked"),
            Self::Refused(reason) => f.write_str(reason),
            Self::TooManyDelayed(limit) => write!(f, "{limit} delayed emits pending"),
        }
    }
}

/// An input is often missing for a moment at start-up. Missing this often, for this long, is a fault.
const PERSISTENT: (u64, Duration) = (3, Duration::from_secs(1));

#[derive(Default)]
pub(crate) struct Drops(Mutex<Vec<Tally>>);

struct Tally {
    reason: DropReason,
    count: u64,
    /// When an input was first missed, until that has been logged.
    unreported_since: Option<Time>,
}

impl Drops {
    pub(crate) fn counts(&self) -> Vec<(DropReason, u64)> {
        let tallies = self.0.lock();
        let counts = tallies
            .iter()
            .map(|tally| (tally.reason.clone(), tally.count));
        counts.collect()
    }
}

impl Reaction {
    #[cold]
    pub(crate) fn count_drops(self: &Arc<Self>, reason: DropReason, dropped: u64) {
        Birth::report_drop(None, self, &reason);
        self.tally_drops(reason, dropped);
    }

    pub(super) fn tally_drops(&self, reason: DropReason, dropped: u64) {
        let now = || self.plant.clock.timer_time();
        let lacks_input = matches!(reason, DropReason::Missing(_) | DropReason::Stale(_));

        let mut tallies = self.drops.0.lock();
        let position = tallies.iter().position(|tally| tally.reason == reason);
        let position = position.unwrap_or_else(|| {
            tallies.push(Tally {
                reason: reason.clone(),
                count: 0,
                unreported_since: lacks_input.then(now),
            });
            tallies.len() - 1
        });
        let tally = &mut tallies[position];
        tally.count += dropped;
        let count = tally.count;
        let persists = |since: &mut Time| count >= PERSISTENT.0 && now() - *since >= PERSISTENT.1;
        let persists = tally.unreported_since.take_if(persists).is_some();
        drop(tallies);

        let name = &self.name;
        if persists {
            tracing::warn!("{name} keeps being dropped: {reason} ({count} times so far)");
        } else if matches!(reason, DropReason::QueueFull(_)) && count.is_power_of_two() {
            tracing::warn!(
                "{name} cannot keep up: {reason} ({count} tasks dropped so far). \
                 Bind it with `single`, `buffer` or `keep_newest` to choose what is dropped"
            );
        }
    }
}
