//! Things to do at a given time.

use crate::Time;
use crate::extend::Outbox;
use crate::reaction::{Reaction, contain};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// Is told when it was due, and may ask to be called again.
type Action = Box<dyn FnMut(Time, &mut Outbox) -> Option<Time> + Send>;

pub(crate) struct Timer {
    /// In timer time.
    pub(super) due: Time,
    /// Orders timers that are due together, by when they were first added.
    pub(super) ticket: u64,
    /// The reaction whose unbinding cancels it, and whose pool watches it.
    pub(super) owner: Option<Arc<Reaction>>,
    action: Action,
}

impl Timer {
    pub(crate) fn of_reaction(owner: Arc<Reaction>, due: Time, action: Action) -> Self {
        Self {
            due,
            ticket: 0,
            owner: Some(owner),
            action,
        }
    }

    /// A timer of no reaction.
    pub(crate) fn once(due: Time, action: impl FnOnce(&mut Outbox) + Send + 'static) -> Self {
        let mut action = Some(action);
        let action = Box::new(move |_, outbox: &mut Outbox| {
            action.take()?(outbox);
            None
        });
        Self {
            due,
            ticket: 0,
            owner: None,
            action,
        }
    }

    pub(super) fn pool(&self) -> usize {
        let owner = self.owner.as_ref();
        owner.map_or(super::DEFAULT_POOL, |owner| owner.placement.pool.index)
    }

    /// Runs the action, and returns the timer if it is to fire again.
    pub(super) fn fire(mut self, outbox: &mut Outbox) -> Option<Self> {
        self.due = contain("a timer", || (self.action)(self.due, outbox))??;
        Some(self)
    }
}

/// One pool's timers.
#[derive(Default)]
pub(super) struct Timers(BinaryHeap<Timer>);

impl Timers {
    pub(super) fn first(&self) -> Option<&Timer> {
        self.0.peek()
    }

    pub(super) fn push(&mut self, timer: Timer) {
        self.0.push(timer);
    }

    pub(super) fn pop(&mut self) -> Option<Timer> {
        self.0.pop()
    }

    /// Removes and returns the timers that `cancelled` accepts.
    pub(super) fn remove(&mut self, cancelled: impl Fn(&Timer) -> bool) -> Vec<Timer> {
        let timers = std::mem::take(&mut self.0).into_iter();
        let (removed, kept) = timers.partition::<Vec<_>, _>(cancelled);
        self.0 = kept.into();
        removed
    }
}

/// The timer that fires first is the greatest, as the heap wants it.
impl Ord for Timer {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.due, other.ticket).cmp(&(self.due, self.ticket))
    }
}

impl PartialOrd for Timer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timer {}
