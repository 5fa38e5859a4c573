//! The reactions that this worker has run, kept for their next tasks.
//!
//! A task holds an `Arc` of its reaction. Passing that on from one task to the next spares a hop the
//! counting up and down, and spares an emit the reading of its route's shared list.

use super::PoolSlot;
use crate::reaction::{Reaction, contain};
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::cell::Cell;
use std::sync::Arc;

/// Reactions whose ids differ by a multiple of this share a seat, and are only the slower for it.
const SEATS: usize = if cfg!(shuttle) { 4 } else { 2048 };

crate::sync::thread_local! {
    /// The address of the pool that this thread serves, or zero.
    static SERVED: Cell<usize> = const { Cell::new(0) };
    static SPARES: [Cell<Option<Arc<Reaction>>>; SEATS] = const { [const { Cell::new(None) }; SEATS] };
}

/// Lets go of this thread's spares, and from now on keeps those of `pool`.
pub(super) fn start_over(pool: Option<&PoolSlot>) {
    let address = pool.map_or(0, |pool| std::ptr::from_ref(pool).addr());
    SERVED.with(|served| served.set(address));
    SPARES.with(|spares| spares.iter().filter_map(Cell::take).for_each(let_go));
}

/// Keeps the reaction of a task that has ended, if it is one of this worker's pool. Unbinding it
/// makes the pool's workers start over.
#[inline(always)]
pub(super) fn keep(reaction: Arc<Reaction>) {
    let placement = &reaction.placement;
    if SERVED.with(Cell::get) != Arc::as_ptr(&placement.pool).addr() {
        return let_go(reaction);
    }
    if !placement.may_be_spare.load(Acquire) {
        announce(&reaction);
    }
    if !reaction.is_bound() {
        let_go(reaction);
    } else if let Some(other) = exchange(reaction.id as usize, Some(reaction)) {
        let_go(other);
    }
}

/// Under the scheduler's lock, so that an unbinding either sees this, or is seen afterwards.
#[cold]
fn announce(reaction: &Reaction) {
    let announce = |_: &mut _, _: &mut _| reaction.placement.may_be_spare.store(true, Release);
    reaction.plant.scheduler.change(announce);
}

/// This may be the last of the reaction, and so drop what the user's closure captured.
#[inline(never)]
fn let_go(reaction: Arc<Reaction>) {
    contain("dropping a reaction", || drop(reaction));
}

/// Gives nothing, and keeps nothing, on a thread that is ending.
#[inline(always)]
fn exchange(seat: usize, spare: Option<Arc<Reaction>>) -> Option<Arc<Reaction>> {
    let old = SPARES.try_with(
        #[inline(always)]
        |spares| spares[seat % SEATS].replace(spare),
    );
    old.ok()?
}

/// Names a reaction or none, to ask for among the spares. It does not keep the reaction alive.
#[derive(Default)]
pub(crate) struct SpareKey {
    seat: AtomicUsize,
    /// Decides alone: a spare's address cannot be reused while it is kept.
    address: AtomicUsize,
}

impl SpareKey {
    /// The caller has an `Arc` of the reaction that it names until it next calls this.
    pub(crate) fn name(&self, reaction: Option<&Arc<Reaction>>) {
        let (seat, address) =
            reaction.map_or((0, 0), |it| (it.id as usize, Arc::as_ptr(it).addr()));
        self.seat.store(seat, Relaxed);
        self.address.store(address, Relaxed);
    }

    /// The named reaction, if this thread has it to spare.
    #[inline(always)]
    pub(crate) fn take(&self) -> Option<Arc<Reaction>> {
        let (seat, address) = (self.seat.load(Relaxed), self.address.load(Relaxed));
        let spare = exchange(seat, None)?;
        match Arc::as_ptr(&spare).addr() == address {
            true => Some(spare),
            false => exchange(seat, Some(spare)),
        }
    }
}
