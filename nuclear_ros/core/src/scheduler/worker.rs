//! A thread of a pool.

use super::Scheduler;
use super::placement::{Placement, PoolSlot};
use super::raw::Permit;
use super::sleeper::Sleeper;
use super::spares;
use super::state::{Deferred, PoolState, State};
use super::timers::Timer;
use crate::extend::{Outbox, TriggerHandle};
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct Worker<'a> {
    scheduler: &'a Scheduler,
    pool: &'a PoolSlot,
    sleeper: Arc<Sleeper>,
    /// The pool's count at this worker's last visit to the queue.
    unbindings: u64,
}

/// A task runs in one outbox, and makes its successors in the other. Then the two change roles.
struct Hands<'a> {
    running: &'a mut Outbox,
    caused: &'a mut Outbox,
}

impl Hands<'_> {
    /// Lets go of the task that has ended, and turns to the one that is in `caused`.
    #[inline(always)]
    fn turn(&mut self) {
        if !self.running.is_empty() {
            spares::keep(self.running.end_sole_task());
        }
        std::mem::swap(&mut self.running, &mut self.caused);
    }
}

/// What a worker brings to the queue.
enum Report {
    Nothing,
    Ended(Permit),
    Repeat(Timer),
    Slept,
}

/// What it leaves with.
enum Order {
    Run(Permit),
    Fire(Timer),
    TellIdle(Vec<TriggerHandle>),
    Sleep(Option<Duration>),
    Exit,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(scheduler: &'a Scheduler, pool: &'a PoolSlot) -> Self {
        Self {
            scheduler,
            pool,
            sleeper: Arc::new(Sleeper::for_this_thread()),
            unbindings: 0,
        }
    }

    /// Serves the pool until the scheduler closes.
    pub(crate) fn run(mut self) {
        let spares = spares::Service::begin(self.pool);
        let mut hands = Hands {
            running: &mut Outbox::new(),
            caused: &mut Outbox::new(),
        };
        let mut report = Report::Nothing;
        loop {
            let unbindings = self.unbindings;
            let order = self.visit_queue(report, &mut hands);
            hands.turn();
            if self.unbindings != unbindings {
                spares.start_over();
            }
            report = match order {
                Order::Run(permit) => Report::Ended(self.run_chain(permit, &mut hands)),
                Order::Fire(timer) => {
                    let again = timer.fire(hands.caused);
                    self.scheduler.run_always_inline(hands.caused);
                    again.map_or(Report::Nothing, Report::Repeat)
                }
                Order::TellIdle(reactions) => {
                    for reaction in reactions {
                        _ = reaction.fire_into((), hands.caused);
                    }
                    self.scheduler.run_always_inline(hands.caused);
                    Report::Nothing
                }
                Order::Sleep(timeout) => {
                    let spin = self.pool.settings.spin;
                    match self.sleeper.sleep(spin, timeout, hands.running) {
                        Some(permit) => Report::Ended(self.run_chain(permit, &mut hands)),
                        None => Report::Slept,
                    }
                }
                Order::Exit => return,
            };
        }
    }

    /// Runs a task, and then each task that can be handed over to this thread. Returns the last one's
    /// permit.
    #[inline(never)]
    fn run_chain(&self, mut permit: Permit, hands: &mut Hands) -> Permit {
        let (scheduler, pool) = (self.scheduler, self.pool);
        let (mut running, mut caused) = (&mut *hands.running, &mut *hands.caused);
        let mut turned = false;
        loop {
            let task = running.started();
            task.run(&mut permit, caused);
            let Some(successor) = caused.sole_task() else {
                break;
            };
            let (from, to) = (task.placement(), successor.placement());
            if !(to.is_next_in(pool) && hand_over(scheduler, from, to, &mut permit)) {
                break;
            }
            spares::keep(running.end_sole_task());
            (running, caused, turned) = (caused, running, !turned);
        }
        if turned {
            std::mem::swap(&mut hands.running, &mut hands.caused);
        }
        permit
    }

    /// Queues the tasks that were caused, and leaves in their place the one to run, if any.
    #[inline(always)]
    fn visit_queue(&mut self, report: Report, hands: &mut Hands) -> Order {
        let (running, caused) = (&mut *hands.running, &mut *hands.caused);
        let scheduler = self.scheduler;
        scheduler.change(|state, deferred| {
            self.unbindings = state.pools[self.pool.index].unbindings;
            let at_once = state.start_at_once(self.pool, caused);
            if at_once.is_none() {
                state.enqueue(caused, deferred);
            }
            match report {
                Report::Nothing => {}
                Report::Ended(permit) => running.started().release(permit),
                Report::Repeat(timer) => state.add_timer(timer, deferred),
                Report::Slept => self.get_up(state),
            }
            let permit = at_once.or_else(|| state.start(Some(self.pool.index), caused));
            state.wake_for_ready(deferred);
            permit.map_or_else(|| self.without_a_task(state, deferred), Order::Run)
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
        self.sleeper.lie_down();
        pool.sleepers.push((self.sleeper.clone(), alarm));
        pool.awake -= 1;
        if state.supervisor.awaits_quiet && state.is_quiet() {
            state.call_supervisor(deferred);
        }
        Order::Sleep(alarm.and(timeout))
    }

    /// Those to trigger if this is the last worker of its pool, or of the plant, to run out of work.
    fn idle_reactions(&self, state: &mut State) -> Option<Vec<TriggerHandle>> {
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

/// Exchanges the permit of a task that has ended for one of the task that it caused, if that has
/// room and passes nobody. This takes no lock and wakes nobody.
#[inline(always)]
fn hand_over(scheduler: &Scheduler, from: &Placement, to: &Placement, permit: &mut Permit) -> bool {
    if !(from.needs_only_the_gate && to.needs_only_the_gate) {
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
