//! A thread of a pool.

use super::Scheduler;
use super::placement::{Placement, PoolSlot};
use super::raw::Permit;
use super::sleeper::Sleeper;
use super::state::{Deferred, PoolState, State};
use super::task::Started;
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
    Ended(Started),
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

    /// Runs a task, and then each task that can be handed over to this thread. Returns the last.
    fn run_chain(&mut self, Started { task, mut permit }: Started) -> Started {
        // Each task runs where it was made, and makes the next in the other outbox. Moving tasks
        // about instead would cost as much as all the rest of a hop.
        let (scheduler, pool, mut spare) = (self.scheduler, self.pool, Outbox::new());
        spare.push(task);
        let (mut this, mut next) = (&mut spare, &mut self.outbox);
        while let Some(task) = this.sole_task() {
            task.run(&mut permit, next);
            let to = next.sole_task().map(|successor| successor.placement());
            if !to.is_some_and(|to| hand_over(scheduler, pool, task.placement(), to, &mut permit)) {
                break;
            }
            this.clear_sole_task();
            std::mem::swap(&mut this, &mut next);
        }
        let task = this.drain().next().expect("the last task is still there");
        spare.drain().for_each(|output| self.outbox.push(output));
        Started { task, permit }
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
            && let Some(timer) = state.pools[index].timers.pop()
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
        if state.draining || own.awake > 1 {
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

/// Exchanges the permit of a task that has ended for one of the task that it caused, if the
/// queue would have picked that anyway. This takes no lock and wakes nobody.
#[inline(always)]
fn hand_over(
    scheduler: &Scheduler,
    pool: &PoolSlot,
    from: &Placement,
    to: &Placement,
    permit: &mut Permit,
) -> bool {
    let is_next = std::ptr::eq(&*to.pool, pool) && !pool.has_waiting(to.priority);
    if !(is_next && from.needs_only_the_gate && to.needs_only_the_gate) {
        return false;
    }
    let (old, new) = (&*from.gate, &*to.gate);
    if std::ptr::eq(old, new) {
        return new.try_stay(permit, to.access);
    }
    let Some(entered) = new.try_enter(to.access) else {
        return false;
    };
    scheduler.leave(old, std::mem::replace(permit, entered));
    true
}
