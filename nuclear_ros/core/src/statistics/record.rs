//! What an observer learns of one task.

use crate::extend::Outcome;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::thread::Thread;
use std::time::{Duration, Instant};

/// Identifies a task within its plant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub(super) NonZeroU64);

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One task that has ended, or one trigger that was dropped. Times are real, on any clock.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TaskRecord {
    /// The task.
    pub id: TaskId,
    /// The task that created it, unless that was a timer, another thread or an unobserved task.
    pub cause: Option<TaskId>,
    /// As in `BallDetector::detect`.
    pub reaction: Arc<str>,
    /// The thread that ran it, or dropped it.
    pub thread: Thread,
    /// When it was created.
    pub created: Instant,
    /// From then until it started, or was dropped.
    pub waiting: Duration,
    /// From its start to its end, inline tasks included.
    pub running: Duration,
    /// How much of that its thread spent on a CPU.
    pub cpu: Duration,
    /// How it ended.
    pub outcome: Outcome,
}
