//! New tasks on their way to the scheduler.

use crate::Source;
use crate::scheduler::Task;
use smallvec::SmallVec;

/// Collects the tasks that one event causes. They reach the scheduler together, and if there is
/// just one, the worker can run it at once without waking another.
pub struct Outbox {
    pub(crate) tasks: SmallVec<[Task; 4]>,
    /// The source of the task whose outputs these are.
    pub(crate) source: Source,
}

impl Outbox {
    /// The source of the task whose outputs these are.
    pub fn source(&self) -> Source {
        self.source
    }

    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            tasks: SmallVec::new(),
            source: Source::NONE,
        }
    }
}
