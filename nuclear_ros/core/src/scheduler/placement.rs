//! Where a reaction's tasks run, and what they must hold to run.

use super::raw::{self, Access, Gate};
use super::spares::Spareable;
use crate::sync::Mutex;
use crate::sync::atomic::{AtomicU32 as SharedU32, Ordering};
use crate::{Inline, Pool, Priority};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

/// Everything that the scheduler knows of a reaction.
pub(crate) struct Placement {
    pub(crate) priority: Priority,
    pub(crate) pool: Arc<PoolSlot>,
    pub(crate) reactor: Arc<ReactorSlot>,
    /// The reactor's, one pointer nearer.
    pub(crate) gate: Arc<Gate>,
    pub(crate) access: Access,
    /// Whether a task can start and end with no look at the queue: it is work, and in no group.
    pub(crate) needs_only_the_gate: bool,
    pub(crate) groups: Box<[Arc<GroupSlot>]>,
    pub(crate) inline: Option<Inline>,
    pub(crate) backlog: Backlog,
    /// Whether its tasks count as work for the `Idle` word.
    pub(crate) is_work: bool,
    /// One more than the index of the reaction's lane in the queue, or zero if it has none.
    pub(crate) lane: Tally,
    pub(crate) spareable: Spareable,
}

/// How many of a reaction's tasks may wait, and which to drop past that.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backlog {
    DropNewcomer(usize),
    /// Counted for each source.
    DropOldest(usize),
}

impl Placement {
    /// Whether the two share a reactor or a group.
    pub(super) fn competes_with(&self, other: &Self) -> bool {
        let is_shared = |group| other.groups.iter().any(|other| Arc::ptr_eq(group, other));
        Arc::ptr_eq(&self.reactor, &other.reactor) || self.groups.iter().any(is_shared)
    }

    /// Whether a new task would be the next of `pool` to run, if it has room.
    #[inline]
    pub(super) fn is_next_in(&self, pool: &PoolSlot) -> bool {
        std::ptr::eq(&*self.pool, pool) && !pool.has_waiting(self.priority)
    }

    /// Whether a task has room now, after the tasks that have reserved theirs. Reserves its own
    /// either way, so that it is not passed by tasks behind it.
    pub(super) fn reserve(&self) -> bool {
        let reactor = &self.reactor;
        let mut fits =
            reactor.reserved.raise(self.access.weight()) <= raw::CAPACITY - reactor.gate.held();
        for group in &self.groups {
            fits &= group.reserved.raise(1) <= group.capacity - group.running.get();
        }
        fits
    }

    pub(super) fn clear_reservations(&self) {
        self.reactor.reserved.set(0);
        self.groups.iter().for_each(|group| group.reserved.set(0));
    }

    /// Records that the reaction has tasks queued.
    pub(super) fn begin_waiting(&self) {
        if self.reactor.waiting.raise(1) == 1 {
            self.reactor.gate.set_queued(true);
        }
        self.groups
            .iter()
            .for_each(|group| _ = group.waiting.raise(1));
        if self.pool.waiting[self.priority as usize].raise(1) == 1 {
            self.pool.flip_level(self.priority);
        }
    }

    pub(super) fn end_waiting(&self) {
        if self.reactor.waiting.lower() == 0 {
            self.reactor.gate.set_queued(false);
        }
        self.groups
            .iter()
            .for_each(|group| _ = group.waiting.lower());
        if self.pool.waiting[self.priority as usize].lower() == 0 {
            self.pool.flip_level(self.priority);
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct ReactorSlot {
    pub(crate) gate: Arc<Gate>,
    /// Reactions with tasks queued.
    waiting: Tally,
    reserved: Tally,
}

#[derive(Debug)]
pub(crate) struct GroupSlot {
    pub(crate) capacity: u32,
    pub(super) running: Tally,
    /// Reactions with tasks queued.
    waiting: Tally,
    reserved: Tally,
}

impl GroupSlot {
    pub(crate) fn new(capacity: u32) -> Arc<Self> {
        Arc::new(Self {
            capacity,
            running: Tally::default(),
            waiting: Tally::default(),
            reserved: Tally::default(),
        })
    }

    /// Whether a task can start without passing one that is queued.
    pub(super) fn is_open(&self) -> bool {
        self.running.get() < self.capacity && self.waiting.get() == 0
    }
}

#[derive(Debug)]
pub(crate) struct PoolSlot {
    pub(crate) index: usize,
    pub(crate) settings: Pool,
    /// Reactions with tasks queued, by priority.
    waiting: [Tally; Priority::LEVELS],
    /// One bit for each priority with tasks queued. A hand-over reads it without the lock.
    levels: SharedU32,
    reports: Mutex<Vec<String>>,
}

impl PoolSlot {
    pub(super) fn new(index: usize, settings: Pool) -> Arc<Self> {
        Arc::new(Self {
            index,
            settings,
            waiting: Default::default(),
            levels: SharedU32::new(0),
            reports: Mutex::default(),
        })
    }

    /// Lets just one of the pool's workers report each thing that the OS refuses them all.
    pub(crate) fn is_first_report_of(&self, refusal: &str) -> bool {
        let mut reports = self.reports.lock();
        let is_first = !reports.iter().any(|reported| reported == refusal);
        reports.extend(is_first.then(|| refusal.to_owned()));
        is_first
    }

    /// Whether any queued task would run before a new one of this priority.
    #[inline]
    pub(super) fn has_waiting(&self, priority: Priority) -> bool {
        self.levels.load(Ordering::Relaxed) >> priority as u32 != 0
    }

    /// Needs the scheduler's lock.
    fn flip_level(&self, priority: Priority) {
        let levels = self.levels.load(Ordering::Relaxed) ^ 1 << priority as u32;
        self.levels.store(levels, Ordering::Relaxed);
    }
}

/// A number that is read and written only under the scheduler's lock. It is atomic so that it can
/// live beside what it counts; the lock does the ordering.
#[derive(Debug, Default)]
pub(crate) struct Tally(AtomicU32);

impl Tally {
    pub(super) fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn set(&self, value: u32) {
        self.0.store(value, Ordering::Relaxed);
    }

    pub(super) fn raise(&self, by: u32) -> u32 {
        let raised = self.get().saturating_add(by);
        self.set(raised);
        raised
    }

    pub(super) fn lower(&self) -> u32 {
        let lowered = self.get() - 1;
        self.set(lowered);
        lowered
    }
}
