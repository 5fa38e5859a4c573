//! `deadline`: count the tasks that end late.

use crate::Binding;
use std::time::Duration;

impl Binding<'_> {
    /// Expects each task to end within `deadline` of its creation, on the plant's clock. A task
    /// that is late still runs, and is logged and counted in the reaction's
    /// [statistics](crate::statistics::ReactionStatistics::missed_deadlines).
    pub fn deadline(self, deadline: Duration) -> Self {
        self.declare(|declaration| declaration.set_deadline(deadline))
    }
}
