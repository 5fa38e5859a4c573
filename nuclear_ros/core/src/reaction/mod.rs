//! A bound reaction: turns causes into tasks, runs them, and accounts for those that do not run.

mod call;
mod callback;
mod drops;
mod failure;
mod handle;

pub(crate) use call::Call;
pub(crate) use callback::{Body, Bound};
pub use callback::{Callback, Inputs};
pub use drops::DropReason;
pub(crate) use drops::Drops;
pub use failure::{Failure, FailureKind};
pub(crate) use failure::{Failures, contain};
pub(crate) use handle::Link;
pub use handle::ReactionHandle;

use crate::extend::{Cause, Hooks, Outbox, Precondition, Stage, Verdict};
use crate::graph::Edge;
use crate::plant::Plant;
use crate::reactor::Instance;
use crate::route::AnyRoute;
use crate::scheduler::{Parcel, Placement, Task};
use crate::statistics::{Birth, Measurements};
use crate::sync::atomic::{AtomicU8, Ordering};
use crate::{Inline, Source};
use std::any::Any;
use std::sync::Arc;

pub(crate) struct Reaction {
    /// Rises in binding order.
    pub(crate) id: u64,
    /// As in `BallDetector::detect`.
    pub(crate) name: Arc<str>,
    pub(crate) reactor: Arc<Instance>,
    pub(crate) plant: Arc<Plant>,
    pub(crate) placement: Placement,
    pub(crate) scope: Scope,
    pub(crate) body: Box<dyn Body>,
    pub(crate) hooks: Hooks,
    pub(crate) has_end_hooks: bool,
    pub(crate) subscriptions: Vec<Arc<dyn AnyRoute>>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) attachments: Vec<Arc<dyn Any + Send + Sync>>,
    /// The `Switch`es that are off and the `Mark`s that are set. Zero is the fast case.
    pub(crate) state: AtomicU8,
    /// Whether it goes off with its reactor.
    pub(crate) follows_reactor: bool,
    pub(crate) drops: Drops,
    pub(crate) failures: Failures,
    pub(crate) measurements: Measurements,
}

/// The source that a reaction's tasks work in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    In(Source),
    OfTrigger,
}

/// A reaction makes tasks only while all of these are on.
#[derive(Clone, Copy)]
pub(crate) enum Switch {
    Enabled = 1,
    ReactorEnabled = 2,
    Bound = 4,
}

const SWITCHES: u8 = Switch::Enabled as u8 | Switch::ReactorEnabled as u8 | Switch::Bound as u8;

/// The other reasons to look closer before making a task.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// Its tasks are timed.
    Measured = 8,
    /// The plant no longer accepts every task.
    Draining = 16,
    /// It has a precondition or a source, or always runs inline.
    Particular = 32,
    /// Its task for the shutdown stage has not ended.
    ShuttingDown = 64,
}

impl Reaction {
    /// Puts a task in `outbox`, or counts why not. Returns whether it made one.
    #[inline(always)]
    pub(crate) fn offer(self: &Arc<Self>, cause: &mut Cause, outbox: &mut Outbox) -> bool {
        if self.state.load(Ordering::Relaxed) != 0 {
            return self.offer_with_checks(cause, outbox);
        }
        self.gather(cause, outbox, &[], None)
    }

    #[inline(never)]
    fn offer_with_checks(self: &Arc<Self>, cause: &mut Cause, outbox: &mut Outbox) -> bool {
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
        let made = self.create_task(&mut cause, outbox, switches);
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
    fn create_task(self: &Arc<Self>, cause: &mut Cause, outbox: &mut Outbox, switches: u8) -> bool {
        let state = self.state.load(Ordering::Relaxed);
        if state & switches != 0 {
            self.count_drops(DropReason::Disabled, 1);
            return false;
        }
        let made = self.gather(
            cause,
            outbox,
            &self.hooks.preconditions,
            self.placement.inline,
        );
        if made
            && state & Mark::Measured as u8 != 0
            && let Some(task) = outbox.last_mut()
        {
            task.call.birth = Some(Birth::now(self));
        }
        made
    }

    /// Makes a task in `outbox`, if the preconditions agree and the inputs are there.
    #[inline(always)]
    fn gather(
        self: &Arc<Self>,
        cause: &mut Cause,
        outbox: &mut Outbox,
        preconditions: &[Box<dyn Precondition>],
        inline: Option<Inline>,
    ) -> bool {
        let (source, body) = (cause.source, &*self.body);
        let task = outbox.push_with(inline, || Task {
            call: Call::new(self.clone(), source),
            inputs: Parcel::empty(),
        });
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
            let gathered = body.gather(cause, &mut task.inputs);
            gathered.map_or_else(Verdict::Drop, |()| Verdict::Admit)
        });
        if matches!(gathered, Ok(Verdict::Admit)) {
            return true;
        }
        self.withdraw_task(gathered, &preconditions[..admitted], source, outbox);
        false
    }

    #[cold]
    fn withdraw_task(
        self: &Arc<Self>,
        refusal: Result<Verdict, String>,
        admitted: &[Box<dyn Precondition>],
        source: Source,
        outbox: &mut Outbox,
    ) {
        outbox.pop();
        match refusal {
            Ok(Verdict::Drop(reason)) => self.count_drops(reason, 1),
            Ok(_) => {}
            Err(panic) => {
                self.count_drops(DropReason::Panicked, 1);
                self.fail(FailureKind::Panic, panic, outbox);
            }
        }
        release(admitted, source);
    }

    /// Returns whether that changed it.
    pub(crate) fn set(&self, switch: Switch, on: bool) -> bool {
        let bit = switch as u8;
        let before = match on {
            true => self.state.fetch_and(!bit, Ordering::Relaxed),
            false => self.state.fetch_or(bit, Ordering::Relaxed),
        };
        if on && before & SWITCHES == bit {
            self.hooks.enable();
        }
        (before & bit == 0) != on
    }

    pub(crate) fn mark(&self, mark: Mark, set: bool) {
        match set {
            true => self.state.fetch_or(mark as u8, Ordering::Relaxed),
            false => self.state.fetch_and(!(mark as u8), Ordering::Relaxed),
        };
    }

    pub(crate) fn is_marked(&self, mark: Mark) -> bool {
        self.state.load(Ordering::Relaxed) & mark as u8 != 0
    }

    /// A reaction with a deadline is measured in any case.
    pub(crate) fn set_measured(&self, measured: bool) {
        self.mark(
            Mark::Measured,
            measured || self.measurements.deadline.is_some(),
        );
    }

    pub(crate) fn is_on(&self, switch: Switch) -> bool {
        self.state.load(Ordering::Relaxed) & switch as u8 == 0
    }

    pub(crate) fn is_bound(&self) -> bool {
        self.is_on(Switch::Bound)
    }

    pub(crate) fn unbind(&self) {
        if !self.set(Switch::Bound, false) {
            return;
        }
        for route in &self.subscriptions {
            route.unsubscribe(self);
        }
        self.plant.scheduler.forget(self);
        self.plant.registry.remove(self);
        self.hooks.unbind();
    }
}

impl Scope {
    /// The source of its tasks, where that does not depend on the trigger.
    pub(crate) fn fixed(self) -> Source {
        match self {
            Self::In(source) => source,
            Self::OfTrigger => Source::NONE,
        }
    }
}

fn release(preconditions: &[Box<dyn Precondition>], source: Source) {
    for precondition in preconditions.iter().rev() {
        contain("a precondition", || precondition.release(source));
    }
}
