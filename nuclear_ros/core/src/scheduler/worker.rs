//! A thread of a pool.

use super::Scheduler;
use super::placement::PoolSlot;
use super::sleeper::Sleeper;
use super::state::{Deferred, PoolState, State};
use super::task::{Ended, Started};
use super::timers::Timer;
use crate::extend::{Outbox, TriggerSource};
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct Worker<'a> {
    scheduler: &'a Scheduler,
    pool: &'a PoolSlot,
    sleeper: Arc<Sleeper>,
    outbox: Outbox,
}

/// What a worker brings to the queue.
enum Report {
    Nothing,
    Ended(Ended),
    Repeat(Timer),
    Slept,
}

/// What it leaves with.
enum Order {
    Run(Started),
    Fire(Timer),
    TellIdle(Vec<TriggerSource>),
    Sleep(Option<Duration>),
    Exit,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(scheduler: &'a Scheduler, pool: &'a PoolSlot) -> Self {
        Self {
            scheduler,
            pool,
            sleeper: Arc::new(Sleeper::for_this_thread()),
            outbox: Outbox::new(),
        }
    }

    /// Serves the pool until the scheduler closes.
    pub(crate) fn run(mut self) {
        let mut report = Report::Nothing;
        loop {
            report = match self.visit_queue(report) {
                Order::Run(started) => Report::Ended(self.run_chain(started)),
                Order::Fire(timer) => {
                    let again = timer.fire(&mut self.outbox);
                    self.scheduler.run_always_inline(&mut self.outbox);
                    again.map_or(Report::Nothing, Report::Repeat)
                }
                Order::TellIdle(reactions) => {
                    for reaction in reactions {
                        _ = reaction.fire_into((), &mut self.outbox);
                    }
                    self.scheduler.run_always_inline(&mut self.outbox);
                    Report::Nothing
                }
                Order::Sleep(timeout) => {
                    self.sleeper.sleep(self.pool.settings.spin, timeout);
                    Report::Slept
                }
                Order::Exit => return,
            };
        }
    }

    /// Runs a task, and then each task that can be handed over to this thread.
    fn run_chain(&mut self, mut started: Started) -> Ended {
        loop {
            let ended = started.run(&mut self.outbox);
            match self.hand_over(ended) {
                Ok(next) => started = next,
                Err(ended) => return ended,
            }
        }
    }

    /// Starts the one task that `ended` caused, if the queue would have picked it anyway. This takes
    /// no lock and wakes nobody.
    #[inline]
    fn hand_over(&mut self, mut ended: Ended) -> Result<Started, Ended> {
        let [task] = self.outbox.tasks.as_slice() else {
            return Err(ended);
        };
        let (this, next) = (&ended.call.reaction.placement, task.placement());
        let is_next = std::ptr::eq(&*next.pool, self.pool) && !self.pool.has_waiting(next.priority);
        if !(is_next && this.needs_only_the_gate() && next.needs_only_the_gate()) {
            return Err(ended);
        }

        let gate = &next.reactor.gate;
        let permit = if Arc::ptr_eq(&this.reactor, &next.reactor) {
            if !gate.try_stay(&mut ended.permit, next.access) {
                return Err(ended);
            }
            ended.permit
        } else {
            let Some(permit) = gate.try_enter(next.access) else {
                return Err(ended);
            };
            self.scheduler.release(ended);
            permit
        };
        let task = self.outbox.tasks.pop().expect("the outbox holds one task");
        Ok(Started { task, permit })
    }

    fn visit_queue(&mut self, report: Report) -> Order {
        let scheduler = self.scheduler;
        scheduler.change(|state, deferred| {
            state.enqueue(&mut self.outbox, deferred);
            match report {
                Report::Nothing => {}
                Report::Ended(ended) => state.release(ended, deferred),
                Report::Repeat(timer) => state.add_timer(timer, deferred),
                Report::Slept => self.get_up(state),
            }
            let started = state.start(Some(self.pool.index));
            state.wake_for_ready(deferred);
            started.map_or_else(|| self.without_a_task(state, deferred), Order::Run)
        })
    }

    fn get_up(&self, state: &mut State) {
        let pool = &mut state.pools[self.pool.index];
        let mut sleepers = pool.sleepers.iter();
        match sleepers.position(|(sleeper, _)| Arc::ptr_eq(sleeper, &self.sleeper)) {
            Some(position) => {
                pool.sleepers.remove(position);
                pool.awake += 1;
            }
            None => pool.waking -= 1,
        }
    }

    fn without_a_task(&self, state: &mut State, deferred: &mut Deferred) -> Order {
        let index = self.pool.index;
        if state.closed {
            state.pools[index].awake -= 1;
            return Order::Exit;
        }

        let due = state.pools[index].timers.first().map(|timer| timer.due);
        let timeout = due.and_then(|due| self.scheduler.clock.sleep_until(due));
        if timeout == Some(Duration::ZERO)
            && let Some(timer) = state.pop_timer(index)
        {
            return Order::Fire(timer);
        }

        if let Some(reactions) = self.idle_reactions(state) {
            return Order::TellIdle(reactions);
        }

        // One sleeper watches the pool's timers, so a tick runs on the thread that the OS woke.
        let pool = &mut state.pools[index];
        let alarm = due.filter(|&due| !pool.watches(due));
        pool.sleepers.push((self.sleeper.clone(), alarm));
        pool.awake -= 1;
        if state.supervisor.awaits_quiet && state.is_quiet() {
            state.call_supervisor(deferred);
        }
        Order::Sleep(alarm.and(timeout))
    }

    /// Those to trigger if this is the last worker of its pool, or of the plant, to run out of work.
    fn idle_reactions(&self, state: &mut State) -> Option<Vec<TriggerSource>> {
        let own = &mut state.pools[self.pool.index];
        if state.timers_stopped || own.awake > 1 {
            return None;
        }
        own.idle.tell().or_else(|| {
            let mut others = state
                .pools
                .iter()
                .filter(|pool| pool.slot.index != self.pool.index);
            let busy = others.any(PoolState::keeps_the_plant_busy);
            (!busy).then(|| state.plant_idle.tell())?
        })
    }
}
