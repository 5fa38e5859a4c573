//! Everything behind the scheduler's lock.

use super::placement::{Placement, PoolSlot};
use super::queue::Queue;
use super::raw::Permit;
use super::sleeper::Sleeper;
use super::task::Task;
use super::timers::{Timer, Timers};
use crate::extend::{Outbox, TriggerHandle};
use crate::{DropReason, Priority, Time};
use smallvec::SmallVec;
use std::ops::ControlFlow;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct State {
    pub(super) queue: Queue,
    pub(super) pools: Vec<PoolState>,
    pub(super) plant_idle: IdleWatch,
    timer_tickets: u64,
    /// Set once the plant drains: there are no more timers, idle reactions or tasks from outside.
    pub(super) draining: bool,
    /// Set when workers are to exit.
    pub(super) closed: bool,
    pub(super) supervisor: Supervisor,
}

pub(super) struct PoolState {
    pub(super) slot: Arc<PoolSlot>,
    pub(super) timers: Timers,
    pub(super) idle: IdleWatch,
    pub(super) staffed: bool,
    /// Workers that are not in `sleepers`.
    pub(super) awake: usize,
    /// Workers that were woken and have not yet looked at the queue.
    pub(super) waking: usize,
    /// Latest last, each with the timer time at which it will wake by itself.
    pub(super) sleepers: Vec<(Arc<Sleeper>, Option<Time>)>,
    /// How many reactions have been unbound that its workers may have had as spares.
    pub(super) unbindings: u64,
    /// Scratch space of `wake_for_ready`: the ready tasks seen so far.
    ready: usize,
}

/// The reactions to trigger when a pool, or the plant, runs out of work.
#[derive(Default)]
pub(super) struct IdleWatch {
    pub(super) reactions: Vec<TriggerHandle>,
    /// Whether they were triggered since the last piece of work.
    pub(super) told: bool,
}

/// What the thread that supervises or steps the plant is waiting for.
#[derive(Default)]
pub(super) struct Supervisor {
    /// Whether it has something new to look at.
    pub(super) called: bool,
    /// The first timer that it knows of, if it is asleep.
    pub(super) first_timer: Option<Option<Time>>,
    pub(super) awaits_quiet: bool,
    pub(super) awaits_tasks: bool,
}

/// Work that was decided under the lock and is done after it: system calls, and the user's code.
#[derive(Default)]
#[must_use]
pub(super) struct Deferred {
    pub(super) wake: SmallVec<[Arc<Sleeper>; 2]>,
    pub(super) call_supervisor: bool,
    pub(super) dropped: Vec<(Task, DropReason)>,
    /// These only need dropping.
    pub(super) cancelled: Vec<Timer>,
}

impl Deferred {
    #[inline]
    pub(super) fn has_work(&self) -> bool {
        !self.wake.is_empty() || self.call_supervisor || !self.dropped.is_empty()
    }

    /// Drops tasks because the plant is shutting down.
    pub(super) fn refuse(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.dropped.extend(
            tasks
                .into_iter()
                .map(|task| (task, DropReason::ShuttingDown)),
        );
    }
}

impl State {
    pub(super) fn enqueue(&mut self, outbox: &mut Outbox, deferred: &mut Deferred) {
        if outbox.is_empty() {
            return;
        }
        if self.closed {
            return deferred.refuse(outbox.drain());
        }
        if self.hand_to_spinner(outbox).is_some() {
            return;
        }
        (outbox.drain()).for_each(|task| self.queue.push(task, &mut deferred.dropped));
        if self.supervisor.awaits_tasks {
            self.call_supervisor(deferred);
        }
    }

    /// Starts the one task in `outbox` on a worker that is spinning, if the queue would have picked it.
    fn hand_to_spinner(&mut self, outbox: &mut Outbox) -> Option<()> {
        let placement = outbox.sole_task()?.placement();
        let slot = &placement.pool;
        if slot.settings.spin.is_zero() || !placement.is_next_in(slot) {
            return None;
        }
        let (index, is_work) = (slot.index, placement.is_work);
        let pool = &mut self.pools[index];
        let (spinner, _) = pool.sleepers.last()?;
        let start = || {
            let permit = outbox.sole_task()?.try_enter()?;
            Some((outbox.pop()?, permit))
        };
        spinner.hand(start).then_some(())?;
        pool.sleepers.pop();
        pool.awake += 1;
        self.note_work(index, is_work);
        Some(())
    }

    /// Starts the one task in `outbox` where it lies, if the queue would have picked it for `pool`.
    pub(super) fn start_at_once(&mut self, pool: &PoolSlot, outbox: &mut Outbox) -> Option<Permit> {
        let task = outbox.sole_task().filter(|_| !self.closed)?;
        let permit = task
            .placement()
            .is_next_in(pool)
            .then(|| task.try_enter())??;
        self.note_work(pool.index, task.placement().is_work);
        Some(permit)
    }

    /// Starts the first ready task of a pool, or of any, in an empty outbox.
    pub(super) fn start(&mut self, pool: Option<usize>, outbox: &mut Outbox) -> Option<Permit> {
        if pool.is_some_and(|pool| !self.pools[pool].slot.has_waiting(Priority::Idle)) {
            return None;
        }
        let is_wanted = |placement: &Placement| pool.is_none_or(|it| it == placement.pool.index);
        let permit = self.queue.start(is_wanted, outbox)?;
        let placement = outbox.started().placement();
        self.note_work(placement.pool.index, placement.is_work);
        Some(permit)
    }

    fn note_work(&mut self, pool: usize, is_work: bool) {
        if is_work {
            let pool = &mut self.pools[pool];
            pool.idle.told = false;
            self.plant_idle.told &= !pool.slot.settings.counts_for_idle;
        }
    }

    /// Wakes a worker for each ready task that has none on its way.
    pub(super) fn wake_for_ready(&mut self, deferred: &mut Deferred) {
        if self.queue.is_empty() {
            return;
        }
        let could_help =
            |pool: &PoolState| !pool.sleepers.is_empty() && pool.slot.has_waiting(Priority::Idle);
        let mut helpers = self.pools.iter().filter(|pool| could_help(pool)).count();
        if helpers == 0 {
            return;
        }
        self.pools.iter_mut().for_each(|pool| pool.ready = 0);
        self.queue.visit_ready(|placement| {
            let pool = &mut self.pools[placement.pool.index];
            pool.ready += 1;
            if pool.ready > pool.waking
                && let Some(sleeper) = pool.wake_one()
            {
                deferred.wake.push(sleeper);
                helpers -= usize::from(pool.sleepers.is_empty());
            }
            match helpers {
                0 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
    }

    pub(super) fn wake_all(&mut self, deferred: &mut Deferred) {
        for pool in &mut self.pools {
            pool.wake_all(deferred);
        }
        self.call_supervisor(deferred);
    }

    pub(super) fn call_supervisor(&mut self, deferred: &mut Deferred) {
        deferred.call_supervisor |= !std::mem::replace(&mut self.supervisor.called, true);
    }

    /// Whether no task is queued, and no worker is running one.
    pub(super) fn is_quiet(&self) -> bool {
        self.queue.is_empty() && self.pools.iter().all(|pool| pool.awake == 0)
    }

    pub(super) fn add_pool(&mut self, settings: crate::Pool) -> Arc<PoolSlot> {
        let slot = PoolSlot::new(self.pools.len(), settings);
        self.pools.push(PoolState {
            slot: slot.clone(),
            timers: Timers::default(),
            idle: IdleWatch::default(),
            staffed: false,
            awake: 0,
            waking: 0,
            sleepers: Vec::new(),
            unbindings: 0,
            ready: 0,
        });
        slot
    }

    pub(super) fn add_timer(&mut self, mut timer: Timer, deferred: &mut Deferred) {
        if self.draining || timer.owner.as_ref().is_some_and(|owner| !owner.is_bound()) {
            deferred.cancelled.push(timer);
            return;
        }
        if timer.ticket == 0 {
            self.timer_tickets += 1;
            timer.ticket = self.timer_tickets;
        }
        let known = self.supervisor.first_timer;
        if known.is_some_and(|known| known.is_none_or(|known| timer.due < known)) {
            self.call_supervisor(deferred);
        }
        self.pools[timer.pool()].timers.push(timer);
    }

    /// When the first timer of any pool is due, and that pool.
    pub(super) fn first_timer(&self) -> Option<(Time, usize)> {
        let firsts = self.pools.iter().filter_map(|pool| pool.timers.first());
        firsts.max().map(|timer| (timer.due, timer.pool()))
    }
}

impl PoolState {
    /// Counts all of the pool's workers as awake, before they start.
    pub(super) fn staff(&mut self) -> Arc<PoolSlot> {
        self.staffed = true;
        self.awake = self.slot.settings.threads;
        self.slot.clone()
    }

    pub(super) fn keeps_the_plant_busy(&self) -> bool {
        self.slot.settings.counts_for_idle && (self.awake > 0 || !self.staffed)
    }

    /// Whether a sleeping worker will wake by itself no later than `due`.
    pub(super) fn watches(&self, due: Time) -> bool {
        let mut alarms = self.sleepers.iter().filter_map(|(_, alarm)| *alarm);
        alarms.any(|alarm| alarm <= due)
    }

    pub(super) fn wake_all(&mut self, deferred: &mut Deferred) {
        deferred.wake.extend(std::iter::from_fn(|| self.wake_one()));
    }

    fn wake_one(&mut self) -> Option<Arc<Sleeper>> {
        // The latest sleeper has the warmest cache, and may still be spinning. Unless it may, one
        // that watches the timers is left to do that.
        let latest = self.sleepers.len().checked_sub(1)?;
        let chosen = match self.slot.settings.spin.is_zero() {
            true => self.sleepers.iter().rposition(|(_, alarm)| alarm.is_none()),
            false => None,
        };
        self.awake += 1;
        self.waking += 1;
        Some(self.sleepers.remove(chosen.unwrap_or(latest)).0)
    }
}

impl IdleWatch {
    /// The reactions to trigger, unless they know already.
    pub(super) fn tell(&mut self) -> Option<Vec<TriggerHandle>> {
        let news = !self.reactions.is_empty() && !std::mem::replace(&mut self.told, true);
        news.then(|| self.reactions.clone())
    }
}
