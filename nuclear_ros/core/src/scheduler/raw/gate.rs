//! The readers-writer lock around a reactor. It never blocks: a task that cannot enter is queued.
//!
//! An `RwLock` behind the scheduler's own book-keeping would be safe, but would lock every reactor
//! twice for each task.

use crate::sync::atomic::{AtomicU32, Ordering};
use std::cell::UnsafeCell;
use std::sync::Arc;

/// Set while any task for this reactor is queued, so that none can be overtaken.
const QUEUED: u32 = 1 << 31;

/// Readers take one unit of this, and a writer takes all of it.
pub(crate) const CAPACITY: u32 = 1 << 30;

/// How a reaction takes `self`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Access {
    /// `&self`
    Shared = 1,
    /// `&mut self`
    Exclusive = CAPACITY,
}

impl Access {
    #[inline]
    pub(in crate::scheduler) fn weight(self) -> u32 {
        self as u32
    }
}

/// The state is the sum of the weights of all permits, which never exceeds `CAPACITY`, plus `QUEUED`.
#[derive(Debug, Default)]
pub(crate) struct Gate(AtomicU32);

/// Proof of having entered a gate. The holder keeps the gate alive, and gives this back to it.
#[derive(Debug)]
#[must_use]
pub struct Permit {
    gate: usize,
    access: Access,
}

impl Permit {
    #[inline]
    fn is_for(&self, gate: &Gate) -> bool {
        self.gate == gate.address()
    }
}

impl Gate {
    /// Enters if there is room and no task is queued.
    #[inline]
    pub(crate) fn try_enter(&self, access: Access) -> Option<Permit> {
        // The gate is usually empty, and guessing so saves a load.
        let empty =
            self.0
                .compare_exchange(0, access.weight(), Ordering::Acquire, Ordering::Relaxed);
        match empty {
            Ok(_) => Some(self.permit(access)),
            Err(_) => self.enter(access, u32::MAX),
        }
    }

    /// Enters if there is room, for the queue, which has already decided whose turn it is.
    pub(in crate::scheduler) fn try_enter_first(&self, access: Access) -> Option<Permit> {
        self.enter(access, !QUEUED)
    }

    fn enter(&self, access: Access, counted: u32) -> Option<Permit> {
        let weight = access.weight();
        let enter = |state| (state & counted <= CAPACITY - weight).then(|| state + weight);
        self.0
            .fetch_update(Ordering::Acquire, Ordering::Relaxed, enter)
            .ok()?;
        Some(self.permit(access))
    }

    #[inline]
    fn permit(&self, access: Access) -> Permit {
        let gate = self.address();
        Permit { gate, access }
    }

    /// Turns this gate's permit into one for the next task, if that has room and none is queued.
    #[inline]
    pub(in crate::scheduler) fn try_stay(&self, permit: &mut Permit, access: Access) -> bool {
        assert!(permit.is_for(self));
        if permit.access == access {
            return self.0.load(Ordering::Relaxed) & QUEUED == 0;
        }
        let (old, new) = (permit.access.weight(), access.weight());
        let alone = self
            .0
            .compare_exchange(old, new, Ordering::AcqRel, Ordering::Relaxed);
        if alone.is_ok() {
            permit.access = access;
        }
        alone.is_ok()
    }

    /// Returns whether tasks are queued, in which case the caller must see that they get their turn.
    #[inline]
    pub(crate) fn leave(&self, permit: Permit) -> bool {
        assert!(permit.is_for(self));
        self.0.fetch_sub(permit.access.weight(), Ordering::Release) & QUEUED != 0
    }

    pub(in crate::scheduler) fn set_queued(&self, queued: bool) {
        if queued {
            self.0.fetch_or(QUEUED, Ordering::Relaxed);
        } else {
            self.0.fetch_and(!QUEUED, Ordering::Relaxed);
        }
    }

    /// The weight of the running tasks.
    pub(crate) fn held(&self) -> u32 {
        self.0.load(Ordering::Relaxed) & !QUEUED
    }

    #[inline]
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

/// A reactor that only its gate's permits can reach.
pub struct Guarded<R> {
    gate: Arc<Gate>,
    reactor: UnsafeCell<R>,
}

// SAFETY: `exclusive` hands the reactor to one thread at a time, which `Send` allows. `shared`, the
// only way for two threads to hold it at once, asks for `Sync` itself.
unsafe impl<R: Send> Sync for Guarded<R> {}

impl<R> Guarded<R> {
    pub(crate) fn new(gate: Arc<Gate>, reactor: R) -> Self {
        let reactor = UnsafeCell::new(reactor);
        Self { gate, reactor }
    }

    #[inline]
    pub(crate) fn shared<'a>(&'a self, permit: &'a Permit) -> &'a R
    where
        R: Sync,
    {
        assert!(permit.is_for(&self.gate));
        // SAFETY: while this permit is out, the gate has no room for an exclusive one. If it is
        // exclusive itself, the borrow keeps it from being passed to `exclusive` meanwhile.
        unsafe { &*self.reactor.get() }
    }

    #[inline]
    pub(crate) fn exclusive<'a>(&'a self, permit: &'a mut Permit) -> &'a mut R {
        assert!(permit.is_for(&self.gate) && permit.access == Access::Exclusive);
        // SAFETY: an exclusive permit fills the gate, so it is the only one, and it stays mutably
        // borrowed for as long as the reference lives.
        unsafe { &mut *self.reactor.get() }
    }
}
