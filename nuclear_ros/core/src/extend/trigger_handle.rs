//! Triggers one chosen reaction.

use super::{Cause, Outbox, Sequel};
use crate::reaction::{Link, Reaction};
use crate::scheduler::Timer;
use crate::{DropReason, Source, Time};
use std::fmt;
use std::sync::Arc;

/// Triggers one reaction, from any thread. Get it from
/// [`Declaration::trigger_handle`](super::Declaration::trigger_handle), and use it once the reaction
/// has [started](super::Declaration::on_start).
///
/// The methods that fire return whether a task was made. Just those tasks reach
/// [`on_end`](super::Declaration::on_end).
#[derive(Clone)]
pub struct TriggerHandle(
    pub(super) Link,
    /// The index of the hook that follows this handle's tasks.
    pub(super) Option<u8>,
);

impl TriggerHandle {
    /// Triggers the reaction.
    pub fn fire(&self) -> bool {
        self.fire_with(())
    }

    /// Triggers the reaction with data for an [`Input`](super::Input) to take from the [`Cause`].
    pub fn fire_with(&self, data: impl Send + 'static) -> bool {
        self.0.get().is_some_and(|reaction| {
            let mut outbox = Outbox::new();
            let made = self.offer(reaction.clone(), &mut Cause::new(data), &mut outbox);
            reaction.plant.scheduler.submit(&mut outbox);
            made
        })
    }

    /// Like [`fire_with`](Self::fire_with), for a hook that has an outbox: the task can then be
    /// handed over with no wake-up.
    pub fn fire_into(&self, data: impl Send + 'static, outbox: &mut Outbox) -> bool {
        (self.0.get()).is_some_and(|reaction| self.offer(reaction, &mut Cause::new(data), outbox))
    }

    /// Offers a [detached](Cause::detach) cause again.
    pub fn resume(&self, mut cause: Cause, outbox: &mut Outbox) -> bool {
        self.0
            .get()
            .is_some_and(|reaction| self.offer(reaction, &mut cause, outbox))
    }

    /// Calls `action` when the clock's [timer time](crate::Clock::timer_time) reaches `due`, and
    /// again at each time that it returns. It is told when it was due, and must not block.
    ///
    /// The timer ends when the reaction is unbound or the plant drains.
    pub fn schedule(
        &self,
        due: Time,
        action: impl FnMut(Time, &mut Outbox) -> Option<Time> + Send + 'static,
    ) {
        if let Some(reaction) = self.0.get() {
            let timer = Timer::of_reaction(reaction.clone(), due, Box::new(action));
            reaction.plant.scheduler.add_timer(timer);
        }
    }

    /// Whether any of the reaction's tasks is waiting in the queue.
    pub fn is_waiting(&self) -> bool {
        let reaction = self.0.get();
        reaction.is_some_and(|reaction| reaction.plant.scheduler.is_queued(&reaction))
    }

    /// Counts triggers that the word dropped without firing.
    pub fn count_drops(&self, reason: DropReason, count: u64) {
        if let Some(reaction) = self.0.get() {
            reaction.count_drops(reason, count);
        }
    }

    /// The means to finish, later, work that a task in `source` began. `None` if the reaction is gone.
    pub fn sequel(&self, source: Source) -> Option<Sequel> {
        self.0.get().map(|reaction| Sequel { reaction, source })
    }

    fn offer(&self, reaction: Arc<Reaction>, cause: &mut Cause, outbox: &mut Outbox) -> bool {
        let made = reaction.offer(cause, outbox);
        if made && let Some(task) = outbox.last_mut() {
            task.call.follower = self.1;
        }
        made
    }

    pub(crate) fn fires(&self, reaction: &Reaction) -> bool {
        self.0.leads_to(reaction)
    }
}

impl fmt::Debug for TriggerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0.get().map(|reaction| reaction.name.clone());
        f.debug_tuple("TriggerHandle").field(&name).finish()
    }
}
