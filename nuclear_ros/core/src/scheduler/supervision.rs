//! What the thread that supervises a plant asks of the scheduler: to staff pools, to fire the timers
//! that no worker is free for, to wait for quiet, and to close.

use super::Scheduler;
use super::placement::PoolSlot;
use super::state::{PoolState, State};
use crate::Time;
use crate::extend::Outbox;
use crate::reaction::Reaction;
use crate::sync::MutexGuard;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the supervisor leaves a timer to the worker that is watching it.
const GRACE: Duration = Duration::from_micros(100);

impl Scheduler {
    /// The pools that have no threads yet. The caller must start all of them.
    pub(crate) fn take_unstaffed(&self) -> Vec<Arc<PoolSlot>> {
        let mut state = self.state.lock();
        let unstaffed = state.pools.iter_mut().filter(|pool| !pool.staffed);
        unstaffed.map(PoolState::staff).collect()
    }

    /// Keeps `pool` out of [`Self::take_unstaffed`], because the caller serves it.
    pub(crate) fn staff(&self, pool: &PoolSlot) {
        self.state.lock().pools[pool.index].staff();
    }

    /// Accounts for a worker of `pool` that could not be started.
    pub(crate) fn discount_worker(&self, pool: &PoolSlot) {
        self.state.lock().pools[pool.index].awake -= 1;
    }

    /// Makes the supervisor's current or next wait return.
    pub(crate) fn call_supervisor(&self) {
        self.change(State::call_supervisor);
    }

    /// Makes every sleeper look at the clock again.
    pub(crate) fn clock_changed(&self) {
        self.change(State::wake_all);
    }

    /// Fires an overdue timer, or sleeps until there is one, until called, or for `timeout`.
    ///
    /// Busy workers never read the clock, so this is what keeps timers on time under load.
    pub(crate) fn keep_time(&self, timeout: Option<Duration>) {
        let state = self.state.lock();
        let alarm = |(index, pool): (usize, &PoolState)| {
            let due = pool.timers.first()?.due;
            let with_grace = pool
                .watches(due)
                .then(|| self.clock.sleep_until(due + GRACE));
            let left = with_grace.flatten().or_else(|| self.clock.sleep_until(due));
            Some((left?, due, index))
        };
        // Of several that are overdue the oldest is first, so no pool's timers starve another's.
        match state.pools.iter().enumerate().filter_map(alarm).min() {
            Some((Duration::ZERO, _, pool)) => self.fire_first(state, pool),
            next => {
                let left = next.map(|(left, ..)| left);
                self.sleep(state, timeout.into_iter().chain(left).min());
            }
        }
    }

    /// Fires the first timer of `pool`, and queues what it causes.
    pub(super) fn fire_first(&self, mut state: MutexGuard<'_, State>, pool: usize) {
        let timer = state.pools[pool].timers.pop();
        drop(state);
        let mut outbox = Outbox::new();
        let again = timer.and_then(|timer| timer.fire(&mut outbox));
        if let Some(timer) = again {
            self.add_timer(timer);
        }
        self.submit(&mut outbox);
    }

    /// Sleeps until called, which a timer that is due before all others also does.
    pub(super) fn sleep(&self, mut state: MutexGuard<'_, State>, timeout: Option<Duration>) {
        if !state.supervisor.called {
            state.supervisor.first_timer = Some(state.first_timer().map(|(due, _)| due));
            state = self.supervisor.wait(state, timeout);
        }
        state.supervisor = Default::default();
    }

    /// Waits until no task is queued or running, and returns whether that came before `deadline`.
    /// Returns `None` if called for another reason.
    pub(crate) fn wait_for_quiet(&self, deadline: Option<Instant>) -> Option<bool> {
        let mut state = self.state.lock();
        if state.is_quiet() && !self.has_visitors() {
            return Some(true);
        }
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if left == Some(Duration::ZERO) {
            return Some(false);
        }
        state.supervisor.awaits_quiet = true;
        self.sleep(state, left);
        None
    }

    pub(crate) fn is_queued(&self, reaction: &Reaction) -> bool {
        let _state = self.state.lock();
        reaction.placement.lane.get() != 0
    }

    /// When the first timer is due, in timer time.
    pub(crate) fn first_timer(&self) -> Option<Time> {
        self.state.lock().first_timer().map(|(due, _)| due)
    }

    /// Queues a shutdown reaction's task, which a draining plant would refuse from anyone else.
    pub(crate) fn submit_last(&self, outbox: &mut Outbox) {
        self.change(|state, deferred| {
            state.enqueue(outbox, deferred);
            state.wake_for_ready(deferred);
        });
    }

    /// Drops all timers. From now on only tasks can cause tasks.
    pub(crate) fn begin_draining(&self) {
        self.admit_visitors(false);
        self.change(|state, deferred| {
            state.draining = true;
            for pool in &mut state.pools {
                deferred.cancelled.extend(pool.timers.remove(|_| true));
            }
        });
    }

    /// Drops the queued tasks of the reactions that `chosen` accepts, and returns how many.
    pub(crate) fn discard_queued(&self, chosen: impl Fn(&Reaction) -> bool) -> usize {
        self.change(|state, deferred| {
            deferred.refuse(state.queue.remove(chosen));
            state.wake_for_ready(deferred);
            deferred.dropped.len()
        })
    }

    /// Lets the workers exit, and lets go of all tasks and timers.
    pub(crate) fn close(&self) {
        self.begin_draining();
        self.change(|state, deferred| {
            state.closed = true;
            state.wake_all(deferred);
        });
        self.discard_queued(|_| true);
    }
}
