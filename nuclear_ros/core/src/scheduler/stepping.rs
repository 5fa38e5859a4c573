//! Runs all pools from one thread, on the virtual clock.

use super::Scheduler;
use crate::extend::{Outbox, TriggerHandle};

impl Scheduler {
    /// Runs the first ready task of any pool, and returns whether there was one.
    ///
    /// Due timers fire first. If no task is ready even then, so do the `Idle` reactions.
    pub(crate) fn step(&self, outbox: &mut Outbox) -> bool {
        self.fire_due_timers();
        let mut running = Outbox::new();
        loop {
            let permit = self.state.lock().start(None, &mut running);
            if let Some(mut permit) = permit {
                let task = running.started();
                task.run(&mut permit, outbox);
                self.enqueue(outbox, Some((task, permit)));
                return true;
            }
            if !(self.fire_due_timers() || self.tell_idle()) {
                return false;
            }
        }
    }

    /// Fires all timers that share the earliest deadline if it has come, so that priority decides
    /// among their tasks.
    fn fire_due_timers(&self) -> bool {
        let Some(earliest) = self.first_timer() else {
            return false;
        };
        if earliest > self.clock.timer_time() {
            return false;
        }
        loop {
            let state = self.state.lock();
            match state.first_timer() {
                Some((due, pool)) if due <= earliest => self.fire_first(state, pool),
                _ => return true,
            }
        }
    }

    fn tell_idle(&self) -> bool {
        let mut state = self.state.lock();
        if state.draining {
            return false;
        }
        let of_a_pool = state.pools.iter_mut().find_map(|pool| pool.idle.tell());
        let reactions: Option<Vec<TriggerHandle>> = of_a_pool.or_else(|| state.plant_idle.tell());
        drop(state);
        reactions.iter().flatten().for_each(|idle| _ = idle.fire());
        reactions.is_some()
    }

    /// Sleeps until no other thread is running an inline task. For use once the plant drains.
    pub(crate) fn wait_for_visitors(&self) {
        loop {
            let state = self.state.lock();
            if !self.has_visitors() {
                return;
            }
            self.sleep(state, None);
        }
    }

    pub(crate) fn queued(&self) -> usize {
        self.state.lock().queue.len()
    }

    /// Sleeps until another thread may have given the plant something to do.
    pub(crate) fn wait_for_input(&self) {
        let mut state = self.state.lock();
        let has_ready = state
            .queue
            .visit_ready(|_| std::ops::ControlFlow::Break(()));
        if has_ready.is_none() && state.first_timer().is_none() {
            state.supervisor.awaits_tasks = true;
            self.sleep(state, None);
        }
    }
}
