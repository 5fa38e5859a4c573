//! `keep_newest`: under load, drop the oldest task rather than the newest.

use crate::Binding;

impl Binding<'_> {
    /// Runs one task at a time, and lets at most `tasks` more wait. A newcomer displaces the oldest
    /// that is waiting, so the last message of a burst is always handled.
    ///
    /// `keep_newest(1)` suits camera frames, and commands where only the latest matters.
    pub fn keep_newest(self, tasks: usize) -> Self {
        self.declare(|declaration| {
            declaration.keep_newest(tasks);
            declaration.run_one_at_a_time();
        })
    }
}
