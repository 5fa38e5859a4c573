//! Runs one task's callback, and ends the task whether it ran or not.

use super::{DropReason, Failure, Mark, Reaction, contain};
use crate::Source;
use crate::extend::{Kept, Memo, Outbox, Outcome};
use crate::scheduler::{Parcel, Permit, Scheduler, current};
use crate::statistics::Birth;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A task, apart from its inputs.
pub(crate) struct Call {
    pub(crate) reaction: Arc<Reaction>,
    pub(crate) source: Source,
    /// How many tasks of this plant are below it on the stack.
    pub(crate) depth: u8,
    /// Which of the reaction's followers hears of its end.
    pub(crate) follower: Option<u8>,
    pub(crate) birth: Option<Box<Birth>>,
    pub(crate) memo: Option<Memo>,
    /// Whether the shutdown stage caused it, and is waiting for its end.
    pub(crate) is_shutdown: bool,
}

impl Call {
    #[inline]
    pub(crate) fn new(reaction: Arc<Reaction>, source: Source) -> Self {
        Self {
            reaction,
            source,
            depth: 0,
            follower: None,
            birth: None,
            memo: None,
            is_shutdown: false,
        }
    }

    /// The depth of the task that this thread is running, if it is one of this scheduler's.
    #[inline]
    pub(crate) fn depth_in(scheduler: &Scheduler) -> Option<u8> {
        current::with(|call| {
            std::ptr::eq(&call.reaction.plant.scheduler, scheduler).then_some(call.depth)
        })?
    }

    #[inline(always)]
    pub(crate) fn run(&self, inputs: &mut Parcel, permit: &mut Permit, outbox: &mut Outbox) {
        let reaction = &*self.reaction;
        current::set(
            self,
            #[inline(always)]
            || {
                outbox.source = self.source;
                if self.birth.is_some() || reaction.is_attended.load(Relaxed) {
                    self.run_with_hooks(inputs, permit, outbox);
                } else {
                    self.call(inputs, permit, outbox, None);
                }
                reaction.plant.scheduler.run_always_inline(outbox);
                outbox.source = Source::NONE;
            },
        );
    }

    #[inline(never)]
    fn run_with_hooks(&self, inputs: &mut Parcel, permit: &mut Permit, outbox: &mut Outbox) {
        let mut kept = Kept::default();
        if self.reaction.plant.keeps_arguments.load(Relaxed) {
            contain("a word", || self.reaction.body.keep(inputs, &mut kept));
        }
        let mut call = || {
            self.call(inputs, permit, outbox, Some(&kept))
                .map_or(Outcome::Completed, Outcome::Failed)
        };
        let outcome = match &self.birth {
            Some(birth) => birth.measure(&self.reaction, call),
            None => call(),
        };
        // This may be the last hold on a message, whose `Drop` is the user's.
        contain("dropping a message", || drop(kept));
        self.end(&outcome, outbox);
    }

    #[inline(always)]
    fn call(
        &self,
        inputs: &mut Parcel,
        permit: &mut Permit,
        outbox: &mut Outbox,
        arguments: Option<&Kept>,
    ) -> Option<Arc<Failure>> {
        self.reaction.answer_for(
            |outbox| self.reaction.body.call(inputs, permit, outbox),
            arguments,
            outbox,
        )
    }

    pub(crate) fn abandon(&self, inputs: Parcel, reason: DropReason, outbox: &mut Outbox) {
        contain("dropping a message", || drop(inputs));
        Birth::report_drop(self.birth.as_deref(), &self.reaction, &reason);
        self.reaction.tally_drops(reason.clone(), 1);
        outbox.source = self.source;
        self.end(&Outcome::Dropped(reason), outbox);
    }

    fn end(&self, outcome: &Outcome, outbox: &mut Outbox) {
        if self.is_shutdown {
            self.reaction.mark(Mark::ShuttingDown, false);
        }
        let hooks = &self.reaction.hooks;
        for hook in &hooks.on_outcome {
            contain("a word", || hook(outcome));
        }
        super::offer::release(&hooks.preconditions, self.source);
        let follower = self.follower.map(|at| &hooks.followers[usize::from(at)]);
        for hook in hooks.on_end.iter().chain(follower) {
            contain("a word", || hook(outcome, outbox));
        }
    }
}
