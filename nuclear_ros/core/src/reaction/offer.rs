//! Turns a cause into a task, or counts why not.

use super::switches::SWITCHES;
use super::{
    Call, DropReason, FailureKind, Inputs, Mark, Reaction, Scope, Switch, contain, failure,
};
use crate::Source;
use crate::extend::{Cause, Outbox, Precondition, Stage, Verdict};
use crate::scheduler::{Parcel, Task};
use crate::statistics::Birth;
use crate::sync::atomic::Ordering;
use std::any::TypeId;
use std::sync::Arc;

impl Reaction {
    /// Puts a task in `outbox`, or counts why not. Returns whether it made one.
    #[inline(always)]
    pub(crate) fn offer(self: Arc<Self>, cause: &mut Cause, outbox: &mut Outbox) -> bool {
        if self.state.load(Ordering::Relaxed) != 0 {
            return self.offer_with_checks(cause, outbox);
        }
        self.gather(cause, outbox, false)
    }

    /// Whether its parameters are `I`, and nothing else has a say in making its tasks.
    #[inline(always)]
    pub(crate) fn takes_just<I: Inputs>(&self) -> bool {
        self.state.load(Ordering::Relaxed) == 0 && self.inputs == TypeId::of::<I>()
    }

    /// Puts a task in `outbox` for a reaction that [`takes_just`](Self::takes_just) these inputs.
    #[inline(always)]
    pub(crate) fn make_task(self: Arc<Self>, inputs: impl Inputs, outbox: &mut Outbox) {
        outbox.push_with(None, || Task {
            call: Call::new(self, Source::NONE),
            inputs: Parcel::of(inputs),
        });
    }

    #[inline(never)]
    fn offer_with_checks(self: Arc<Self>, cause: &mut Cause, outbox: &mut Outbox) -> bool {
        match self.scope {
            Scope::In(source) if source.hears(cause.origin()) => cause.source = source,
            Scope::In(_) => return false,
            Scope::OfTrigger => cause.source = cause.origin(),
        }
        if !self.plant.lifecycle.accepts_tasks(&self.plant.scheduler) {
            self.count_drops(DropReason::ShuttingDown, 1);
            return false;
        }
        self.create_task(cause, outbox, SWITCHES)
    }

    /// Offers a stage of the plant's life, which neither a shutdown nor the reactor's switch refuses.
    pub(crate) fn offer_stage(self: &Arc<Self>, stage: Stage, outbox: &mut Outbox) -> bool {
        let mut cause = Cause::new(stage);
        cause.source = self.scope.fixed();
        let switches = SWITCHES & !(Switch::ReactorEnabled as u8);
        let made = self.clone().create_task(&mut cause, outbox, switches);
        if made
            && stage == Stage::Shutdown
            && let Some(task) = outbox.last_mut()
        {
            task.call.is_shutdown = true;
            self.mark(Mark::ShuttingDown, true);
        }
        made
    }

    /// Makes a task, unless one of `switches` is off.
    fn create_task(self: Arc<Self>, cause: &mut Cause, outbox: &mut Outbox, switches: u8) -> bool {
        let state = self.state.load(Ordering::Relaxed);
        if state & switches != 0 {
            self.count_drops(DropReason::Disabled, 1);
            return false;
        }
        let made = self.gather(cause, outbox, true);
        if made && let Some(task) = outbox.last_mut() {
            task.call.memo = cause.memo.take();
            task.call.birth =
                (state & Mark::Measured as u8 != 0).then(|| Birth::now(&task.call.reaction));
        }
        made
    }

    /// Makes a task in `outbox`, if the preconditions agree and the inputs are there.
    #[inline(always)]
    fn gather(
        self: Arc<Self>,
        cause: &mut Cause,
        outbox: &mut Outbox,
        is_particular: bool,
    ) -> bool {
        let inline = self.placement.inline.filter(|_| is_particular);
        let Task { call, inputs } = outbox.push_with(inline, || Task {
            call: Call::new(self, cause.source),
            inputs: Parcel::empty(),
        });
        let preconditions = match is_particular {
            true => &*call.reaction.hooks.preconditions,
            false => &[],
        };
        // Words' code runs here, on the emitter's thread. A panic in it must reach neither the
        // emitter nor the other subscribers.
        let mut admitted = 0;
        let gathered = failure::catch(|| {
            for precondition in preconditions {
                match precondition.admit(cause) {
                    Verdict::Admit => admitted += 1,
                    refusal => return refusal,
                }
            }
            let gathered = call.reaction.body.gather(cause, inputs);
            gathered.map_or_else(Verdict::Drop, |()| Verdict::Admit)
        });
        if matches!(gathered, Ok(Verdict::Admit)) {
            return true;
        }
        withdraw_task(gathered, admitted, outbox);
        false
    }
}

/// Takes back the last task in `outbox`, which this many preconditions had admitted.
#[cold]
fn withdraw_task(refusal: Result<Verdict, String>, admitted: usize, outbox: &mut Outbox) {
    let task = outbox.pop().expect("the task was just added");
    let Call {
        reaction, source, ..
    } = task.call;
    match refusal {
        Ok(Verdict::Drop(reason)) => reaction.count_drops(reason, 1),
        Ok(_) => {}
        Err(panic) => {
            reaction.count_drops(DropReason::Panicked, 1);
            reaction.fail(FailureKind::Panic, panic, None, outbox);
        }
    }
    release(&reaction.hooks.preconditions[..admitted], source);
}

pub(super) fn release(preconditions: &[Box<dyn Precondition>], source: Source) {
    for precondition in preconditions.iter().rev() {
        contain("a precondition", || precondition.release(source));
    }
}
