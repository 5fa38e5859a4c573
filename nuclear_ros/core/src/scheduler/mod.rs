//! Decides which task runs when, and on which thread.
//!
//! A task that must wait goes into the `queue`, behind one lock. Two ways round it take no lock,
//! and need only the reactor's `gate`: a `worker` runs the task that its last one caused, and an
//! `inline` emit runs its tasks where it stands. A `sleeper` that still spins is handed a task directly.

mod inline;
mod lane;
mod placement;
mod queue;
mod raw;
mod sleeper;
mod spares;
mod state;
mod stepping;
mod supervision;
mod task;
mod timers;
mod worker;

pub(crate) use placement::{Backlog, GroupSlot, Placement, PoolSlot, ReactorSlot, Tally};
pub(crate) use raw::{Access, Guarded, Held, Parcel, Permit, current};
pub(crate) use spares::SpareKey;
pub(crate) use task::Task;
pub(crate) use timers::Timer;
pub(crate) use worker::Worker;

use crate::extend::{Outbox, TriggerHandle};
use crate::reaction::{Call, Reaction};
use crate::sync::atomic::AtomicUsize;
use crate::sync::{Condvar, Mutex};
use crate::{Clock, Pool};
use state::{Deferred, State};
use std::sync::Arc;

/// How many tasks of one reaction may wait, unless the plant is told otherwise.
pub(crate) const DEFAULT_QUEUE_LIMIT: usize = 10_000;

/// The index of the pool that a scheduler is made with.
const DEFAULT_POOL: usize = 0;

pub(crate) struct Scheduler {
    state: Mutex<State>,
    /// What the supervising thread sleeps on.
    supervisor: Condvar,
    clock: Clock,
    /// Threads outside the pools that are running an inline task, and whether more may.
    visitors: AtomicUsize,
}

impl Scheduler {
    pub(crate) fn new(clock: Clock, default_pool: Pool) -> Self {
        let mut state = State::default();
        state.add_pool(default_pool);
        Self {
            state: Mutex::new(state),
            supervisor: Condvar::default(),
            clock,
            visitors: AtomicUsize::new(inline::NO_VISITORS),
        }
    }

    /// The pool with this name, made from `settings` if there is none yet.
    pub(crate) fn pool(&self, settings: &Pool) -> Arc<PoolSlot> {
        self.change(|state, deferred| {
            let mut slots = state.pools.iter().map(|pool| &pool.slot);
            let known = slots.find(|slot| slot.settings.name == settings.name);
            known.cloned().unwrap_or_else(|| {
                state.call_supervisor(deferred);
                state.add_pool(settings.clone())
            })
        })
    }

    pub(crate) fn pool_names(&self) -> Vec<String> {
        let state = self.state.lock();
        let pools = state.pools.iter().map(|pool| &pool.slot.settings);
        pools.map(|pool| pool.name().to_owned()).collect()
    }

    /// Empties `outbox` into the queue, except for the tasks that always run inline.
    pub(crate) fn submit(&self, outbox: &mut Outbox) {
        self.run_always_inline(outbox);
        self.enqueue(outbox, None);
    }

    /// Queues the tasks in `outbox`, and then releases the task that caused them.
    fn enqueue(&self, outbox: &mut Outbox, cause: Option<(&Task, Permit)>) {
        if outbox.is_empty() && cause.is_none() {
            return;
        }
        self.change(|state, deferred| {
            // An outside thread may have made its tasks just before the plant began to drain.
            if state.draining && cause.is_none() && Call::depth_in(self).is_none() {
                return deferred.refuse(outbox.drain());
            }
            state.enqueue(outbox, deferred);
            if let Some((ended, permit)) = cause {
                ended.release(permit);
                self.announce_room(state, deferred);
            } else {
                state.wake_for_ready(deferred);
            }
        });
    }

    /// Releases the reactor of a task that is in no group. Takes the lock only if others wait for it.
    #[inline]
    fn leave(&self, gate: &raw::Gate, permit: Permit) {
        if gate.leave(permit) {
            self.announce_reactor();
        }
    }

    #[inline(never)]
    fn announce_reactor(&self) {
        self.change(|state, deferred| self.announce_room(state, deferred));
    }

    fn announce_room(&self, state: &mut State, deferred: &mut Deferred) {
        state.wake_for_ready(deferred);
        if state.supervisor.awaits_tasks {
            state.call_supervisor(deferred);
        }
    }

    pub(crate) fn add_timer(&self, timer: Timer) {
        self.change(|state, deferred| state.add_timer(timer, deferred));
    }

    /// Triggers `reaction` whenever a pool, or else the whole plant, runs out of work.
    pub(crate) fn watch_idle(&self, pool: Option<&PoolSlot>, reaction: TriggerHandle) {
        let mut state = self.state.lock();
        let watch = match pool {
            Some(pool) => &mut state.pools[pool.index].idle,
            None => &mut state.plant_idle,
        };
        watch.reactions.push(reaction);
    }

    /// Forgets an unbound reaction's timers and idle watches, and has its workers let go of it.
    pub(crate) fn forget(&self, reaction: &Reaction) {
        self.change(|state, deferred| {
            let pool = &mut state.pools[reaction.placement.pool.index];
            if reaction.placement.spareable.revoke() {
                pool.unbindings += 1;
                pool.wake_all(deferred);
            }

            let timers = &mut pool.timers;
            let is_its = |timer: &Timer| timer.owner.as_ref().is_some_and(|o| o.id == reaction.id);
            deferred.cancelled = timers.remove(is_its);

            let pools = state.pools.iter_mut().map(|pool| &mut pool.idle);
            for watch in pools.chain([&mut state.plant_idle]) {
                watch.reactions.retain(|watcher| !watcher.fires(reaction));
            }
        });
    }

    /// Runs `change` under the lock, and then what it deferred.
    #[inline]
    fn change<T>(&self, change: impl FnOnce(&mut State, &mut Deferred) -> T) -> T {
        let mut deferred = Deferred::default();
        let result = change(&mut self.state.lock(), &mut deferred);
        if deferred.has_work() {
            self.carry_out(&mut deferred);
        }
        result
    }

    fn carry_out(&self, deferred: &mut Deferred) {
        deferred.wake.iter().for_each(|sleeper| sleeper.wake());
        if deferred.call_supervisor {
            self.supervisor.notify_all();
        }
        for (task, reason) in deferred.dropped.drain(..) {
            let mut outbox = Outbox::new();
            task.abandon(reason, &mut outbox);
            self.submit(&mut outbox);
        }
    }
}
