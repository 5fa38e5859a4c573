//! What words do before and after each task.

use super::{Cause, Outbox};
use crate::reaction::contain;
use crate::sync::Mutex;
use crate::{DropReason, Failure, Source};
use std::sync::Arc;

/// Decides whether a trigger becomes a task. All of a reaction's preconditions must agree.
///
/// Both methods run on whichever thread creates or ends the task, and must not block.
pub trait Precondition: Send + Sync + 'static {
    /// Judges one trigger, before the inputs are fetched.
    fn admit(&self, cause: &mut Cause) -> Verdict;

    /// Called once for each [`Verdict::Admit`], when that task has ended or could not be made.
    /// `source` is the cause's.
    fn release(&self, source: Source) {
        _ = source;
    }
}

impl<F: Fn(&mut Cause) -> Verdict + Send + Sync + 'static> Precondition for F {
    fn admit(&self, cause: &mut Cause) -> Verdict {
        self(cause)
    }
}

/// A [`Precondition`]'s answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Make the task.
    Admit,
    /// Make no task, and count that under this reason.
    Drop(DropReason),
    /// Make no task and count nothing: the trigger was not meant for this reaction, or not yet.
    Ignore,
}

/// How a task ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// The reaction returned normally, and its result was delivered.
    Completed,
    /// The reaction panicked or returned an error.
    Failed(Arc<Failure>),
    /// The task was created and then removed from the queue.
    Dropped(DropReason),
}

type OutcomeHook = Box<dyn Fn(&Outcome) + Send + Sync>;
type EndHook = Box<dyn Fn(&Outcome, &mut Outbox) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) preconditions: Vec<Box<dyn Precondition>>,
    pub(crate) on_outcome: Vec<OutcomeHook>,
    pub(crate) on_end: Vec<EndHook>,
    pub(crate) followers: Vec<EndHook>,
    pub(crate) on_enable: Vec<Box<dyn Fn() + Send + Sync>>,
    pub(crate) on_unbind: Mutex<Vec<Box<dyn FnOnce() + Send>>>,
}

impl Hooks {
    /// Whether anything needs to hear of a task's end.
    #[inline]
    pub(crate) fn follow_tasks(&self) -> bool {
        self.preconditions.len() + self.on_outcome.len() + self.on_end.len() + self.followers.len()
            > 0
    }

    pub(crate) fn enable(&self) {
        for hook in &self.on_enable {
            contain("a word", hook);
        }
    }

    pub(crate) fn unbind(&self) {
        let hooks = std::mem::take(&mut *self.on_unbind.lock());
        for hook in hooks {
            contain("a word", hook);
        }
    }
}
