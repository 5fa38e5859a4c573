//! New tasks on their way to the scheduler.

use crate::reaction::Reaction;
use crate::scheduler::Task;
use crate::{Inline, Source};
use std::fmt;
use std::sync::Arc;

/// Collects the tasks that one event causes. They reach the scheduler together, and if there is
/// just one, the worker can run it at once without waking another.
pub struct Outbox {
    /// Apart from the rest, so that a lone task needs no allocation and has a fixed place.
    first: Option<Task>,
    rest: Vec<Task>,
    /// Whether any of the tasks may be of a reaction that always runs inline.
    pub(crate) has_always_inline: bool,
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
            first: None,
            rest: Vec::new(),
            has_always_inline: false,
            source: Source::NONE,
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    pub(crate) fn push(&mut self, task: Task) {
        self.push_with(task.placement().inline, || task);
    }

    /// Makes a task in its place, for the caller to complete.
    #[inline(always)]
    pub(crate) fn push_with(
        &mut self,
        inline: Option<Inline>,
        task: impl FnOnce() -> Task,
    ) -> &mut Task {
        if inline == Some(Inline::Always) {
            self.has_always_inline = true;
        }
        match &mut self.first {
            Some(_) => self.rest.push_mut(task()),
            vacant => vacant.insert(task()),
        }
    }

    pub(crate) fn last_mut(&mut self) -> Option<&mut Task> {
        self.rest.last_mut().or(self.first.as_mut())
    }

    pub(crate) fn pop(&mut self) -> Option<Task> {
        self.rest.pop().or_else(|| self.first.take())
    }

    /// The task, if there is exactly one.
    #[inline]
    pub(crate) fn sole_task(&mut self) -> Option<&mut Task> {
        self.first.as_mut().filter(|_| self.rest.is_empty())
    }

    /// The task that has started here.
    #[inline]
    pub(crate) fn started(&mut self) -> &mut Task {
        self.first.as_mut().expect("a task stays until it ends")
    }

    /// Removes the one task, and returns its reaction.
    #[inline(always)]
    pub(crate) fn end_sole_task(&mut self) -> Arc<Reaction> {
        debug_assert!(self.rest.is_empty());
        self.has_always_inline = false;
        // Emptied where it lies, or the whole task would be copied out just to be dropped.
        let task = self.started();
        if task.call.birth.is_some() | task.call.memo.is_some() | !task.inputs.is_empty() {
            task.clear();
        }
        let Task { call, inputs } = self.first.take().expect("it is still there");
        std::mem::forget((inputs, call.birth, call.memo));
        call.reaction
    }

    #[inline]
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Task> {
        self.has_always_inline = false;
        self.first.take().into_iter().chain(self.rest.drain(..))
    }
}

impl fmt::Debug for Outbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outbox").finish_non_exhaustive()
    }
}
