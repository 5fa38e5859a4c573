//! Runs one task's callback, and ends the task whether it ran or not.

use super::{DropReason, FailureKind, Parcel, Reaction, contain, failure};
use crate::Source;
use crate::extend::{Outbox, Outcome};
use crate::scheduler::{Permit, Scheduler};
use std::sync::Arc;

/// A task, apart from its inputs.
#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) reaction: Arc<Reaction>,
    pub(crate) source: Source,
    /// How many tasks of this plant are below it on the stack.
    pub(crate) depth: u8,
    /// Which of the reaction's followers hears of its end.
    pub(crate) follower: Option<u8>,
}

impl Call {
    #[inline]
    pub(super) fn new(reaction: Arc<Reaction>, source: Source) -> Self {
        Self {
            reaction,
            source,
            depth: 0,
            follower: None,
        }
    }

    /// Shows `look` the task that this thread is running, if any.
    #[inline]
    pub(crate) fn with_current<T>(look: impl FnOnce(&Self) -> T) -> Option<T> {
        current::with(look)
    }

    /// The depth of the task that this thread is running, if it is one of this scheduler's.
    #[inline]
    pub(crate) fn depth_in(scheduler: &Scheduler) -> Option<u8> {
        Self::with_current(|call| {
            std::ptr::eq(&call.reaction.plant.scheduler, scheduler).then_some(call.depth)
        })?
    }

    #[inline]
    pub(crate) fn run(&self, inputs: Parcel, permit: &mut Permit, outbox: &mut Outbox) {
        let reaction = &*self.reaction;
        current::set(self, || {
            outbox.source = self.source;
            let outcome = match failure::catch(|| reaction.body.call(inputs, permit, outbox)) {
                Ok(Ok(())) => Outcome::Completed,
                Ok(Err(error)) => reaction.fail_with(&*error, outbox),
                Err(panic) => reaction.fail(FailureKind::Panic, panic, outbox),
            };
            if reaction.hooks.follow_tasks() {
                self.end(&outcome, outbox);
            }
            reaction.plant.scheduler.run_always_inline(outbox);
            outbox.source = Source::NONE;
        });
    }

    pub(crate) fn abandon(&self, inputs: Parcel, reason: DropReason, outbox: &mut Outbox) {
        contain("dropping a message", || drop(inputs));
        self.reaction.count_drops(reason.clone(), 1);
        outbox.source = self.source;
        self.end(&Outcome::Dropped(reason), outbox);
    }

    fn end(&self, outcome: &Outcome, outbox: &mut Outbox) {
        let hooks = &self.reaction.hooks;
        for hook in &hooks.on_outcome {
            contain("a word", || hook(outcome));
        }
        super::release(&hooks.preconditions, self.source);
        let follower = self.follower.map(|at| &hooks.followers[usize::from(at)]);
        for hook in hooks.on_end.iter().chain(follower) {
            contain("a word", || hook(outcome, outbox));
        }
    }
}

/// The one piece of thread-local state. It lets code that a reaction calls, a logger for one, ask
/// which task it is in.
#[cfg(not(shuttle))]
mod current {
    use super::Call;

    scoped_tls::scoped_thread_local!(static CURRENT: Call);

    #[inline]
    pub(super) fn set(call: &Call, during: impl FnOnce()) {
        CURRENT.set(call, during);
    }

    #[inline]
    pub(super) fn with<T>(look: impl FnOnce(&Call) -> T) -> Option<T> {
        CURRENT.is_set().then(|| CURRENT.with(look))
    }
}

/// Shuttle runs all its threads on one of the OS's, so it has thread-locals of its own.
#[cfg(shuttle)]
mod current {
    use super::Call;
    use std::cell::RefCell;

    shuttle::thread_local!(static CURRENT: RefCell<Option<Call>> = RefCell::new(None));

    pub(super) fn set(call: &Call, during: impl FnOnce()) {
        let outer = CURRENT.with(|current| current.replace(Some(call.clone())));
        during();
        CURRENT.with(|current| current.replace(outer));
    }

    pub(super) fn with<T>(look: impl FnOnce(&Call) -> T) -> Option<T> {
        CURRENT
            .with(|current| current.borrow().clone())
            .as_ref()
            .map(look)
    }
}
