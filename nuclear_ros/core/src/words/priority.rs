//! `priority`: which task runs first.

use crate::Binding;

/// How urgent a reaction is. A pool runs the most urgent task first, and equals in order of arrival.
///
/// A running task is never interrupted by its pool. So that long, unhurried work cannot delay the
/// rest, `Low` and `Idle` reactions run in a pool of niced threads, which the operating system
/// pre-empts. That needs no privilege.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// After everything else, on niced threads.
    Idle,
    /// On niced threads: vision, planning, logging.
    Low,
    /// The default.
    #[default]
    Normal,
    /// Before normal work: control loops.
    High,
    /// Before everything else: reflexes. For a real-time scheduling class, see [`Pool`](crate::Pool).
    Realtime,
}

impl Priority {
    pub(crate) const LEVELS: usize = Self::Realtime as usize + 1;
}

impl Binding<'_> {
    /// Sets the reaction's [`Priority`]. Of several, the highest counts.
    pub fn priority(self, priority: Priority) -> Self {
        self.declare(|declaration| declaration.raise_priority(priority))
    }
}
