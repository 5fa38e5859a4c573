//! The way from running to stopped, whichever clock the plant is on.
//!
//! 1. *Stopping*: the plant emits `Stopping`, and runs as usual until every reactor that asked for
//!    time is ready or has used it.
//! 2. *Draining*: timers and `Always` loops stop, and triggers from outside are refused. Queued
//!    tasks run, and so do those that they cause.
//! 3. The shutdown reactions run one by one, and the plant drains after each.

use super::{Plant, RunError};
use crate::extend::{Outbox, ReactorId, Sender, Stage};
use crate::reaction::{Call, Mark, Reaction};
use crate::scheduler::Scheduler;
use crate::sync::Mutex;
use crate::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use crate::{StopSignal, Stopping};
use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

/// Which triggers become tasks.
#[derive(Clone, Copy)]
enum Intake {
    All,
    FromTasks,
    None,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    intake: AtomicU8,
    stop_requested: AtomicBool,
    stopping: AtomicBool,
    /// The reactors that asked for time, and are not ready.
    grants: Mutex<Vec<(ReactorId, Duration)>>,
    pub(super) stop_signal: StopSignal,
    error: Mutex<Option<RunError>>,
}

/// Runs the plant's tasks while it winds down.
pub(super) trait Driver {
    /// Lets tasks run until none is left, or until it has been too long. Returns which it was.
    fn run_until_quiet(&mut self) -> bool;

    /// Lets the last tasks run, however long they take. They can cause no more.
    fn finish(&mut self);
}

impl Lifecycle {
    #[inline]
    pub(crate) fn accepts_tasks(&self, scheduler: &Scheduler) -> bool {
        let intake = self.intake.load(Ordering::Relaxed);
        intake == Intake::All as u8
            || intake == Intake::FromTasks as u8 && Call::depth_in(scheduler).is_some()
    }

    pub(super) fn stop_requested(&self) -> bool {
        self.stop_requested.load(Ordering::Acquire)
    }

    pub(crate) fn grant_time(&self, reactor: ReactorId, time: Duration) {
        self.grants.lock().push((reactor, time));
    }

    /// How long the stopping phase may last in all, given who is ready.
    pub(super) fn stopping_time(&self) -> Duration {
        let grants = self.grants.lock();
        grants
            .iter()
            .map(|&(_, time)| time)
            .max()
            .unwrap_or_default()
    }

    pub(super) fn finish(&self) {
        self.set_intake(Intake::None);
        self.stop_signal.raise();
    }

    pub(super) fn result(&self) -> Result<(), RunError> {
        self.error.lock().take().map_or(Ok(()), Err)
    }

    fn set_intake(&self, intake: Intake) {
        self.intake.store(intake as u8, Ordering::Relaxed);
    }
}

impl Plant {
    pub(crate) fn request_stop(&self) {
        self.lifecycle.stop_requested.store(true, Ordering::Release);
        self.scheduler.call_supervisor();
    }

    /// Shuts down in good order, and makes the run end with the first such error.
    pub(crate) fn abort(&self, error: RunError) {
        self.lifecycle.error.lock().get_or_insert(error);
        self.request_stop();
    }

    pub(crate) fn ready_to_stop(&self, reactor: ReactorId) {
        if self.lifecycle.stopping.load(Ordering::Acquire) {
            self.lifecycle
                .grants
                .lock()
                .retain(|&(other, _)| other != reactor);
            self.scheduler.call_supervisor();
        }
    }

    pub(super) fn begin_stopping(&self) {
        // A reactor that is switched off would never hear that the plant is stopping.
        let mut grants = self.lifecycle.grants.lock();
        grants.retain(|&(reactor, _)| self.registry.is_enabled(reactor));
        drop(grants);

        self.lifecycle.stopping.store(true, Ordering::Release);
        let mut outbox = Outbox::new();
        let route = self.routes.of::<Stopping>();
        route.deliver(Arc::new(Stopping::default()), Sender::OUTSIDE, &mut outbox);
        self.scheduler.submit(&mut outbox);
    }

    /// Everything after the stopping phase.
    pub(super) fn wind_down(&self, driver: &mut impl Driver) {
        let late = std::mem::take(&mut *self.lifecycle.grants.lock());
        for name in self
            .registry
            .reactor_names(|each| late.iter().any(|(id, _)| *id == each.id))
        {
            tracing::warn!("{name} was not ready to stop in the time that it asked for");
        }

        self.lifecycle.set_intake(Intake::FromTasks);
        self.registry.mark_draining();
        self.scheduler.begin_draining();
        self.lifecycle.stop_signal.raise();
        self.drain(driver, None);

        let mut reactions = self.registry.reactions();
        reactions.retain(|reaction| runs_at_shutdown(reaction));
        reactions.sort_by_key(|reaction| Reverse(reaction.placement.priority));
        for reaction in reactions {
            self.lifecycle.set_intake(Intake::FromTasks);
            let mut outbox = Outbox::new();
            reaction.offer_stage(Stage::Shutdown, &mut outbox);
            self.scheduler.submit_last(&mut outbox);
            self.drain(driver, Some(&reaction));
        }
        self.lifecycle.finish();
        driver.finish();
    }

    /// Runs what is left. A backlog or a cycle of messages that goes on too long is cut short, but
    /// the time that `finishing` takes to run does not count.
    fn drain(&self, driver: &mut impl Driver, finishing: Option<&Reaction>) {
        let is_finishing = || {
            finishing.is_some_and(|reaction| {
                reaction.is_marked(Mark::ShuttingDown) && !self.scheduler.is_queued(reaction)
            })
        };
        let mut was_finishing = false;
        while !driver.run_until_quiet() {
            let finishing_now = is_finishing();
            if !(finishing_now || was_finishing) {
                return self.cut_short(driver);
            }
            was_finishing = finishing_now;
        }
    }

    fn cut_short(&self, driver: &mut impl Driver) {
        self.lifecycle.set_intake(Intake::None);
        let discarded = self
            .scheduler
            .discard_queued(|reaction| !runs_at_shutdown(reaction));
        tracing::warn!(
            "the plant did not drain in time: dropped {discarded} queued tasks, and refused more"
        );
        if !driver.run_until_quiet() {
            for name in self
                .registry
                .reactor_names(|each| each.slot.gate.held() > 0)
            {
                tracing::warn!("{name} is still running a reaction, and holds up the shutdown");
            }
        }
    }
}

fn runs_at_shutdown(reaction: &Reaction) -> bool {
    reaction.stages.contains(&Stage::Shutdown)
}
