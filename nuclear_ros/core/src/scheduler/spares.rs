//! The reactions that this worker has run, kept for their next tasks.
//!
//! A task holds an `Arc` of its reaction. Passing that on from one task to the next spares a hop the
//! counting up and down, and spares an emit the reading of its route's shared list.

use super::PoolSlot;
use crate::reaction::{Reaction, contain};
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::Relaxed;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

/// Reactions whose ids differ by a multiple of this share a seat, and are only the slower for it.
const SEATS: usize = if cfg!(shuttle) { 4 } else { 2048 };

/// What a thread serves that is no worker. No pool has this address, and it is not [`Spareable`]'s zero.
const NO_POOL: usize = 1;

crate::sync::thread_local! {
    /// The address of the pool that this thread serves.
    static SERVED: Cell<usize> = const { Cell::new(NO_POOL) };
    /// Emptied by [`Service`]. A destructor here would cost each access a check that it has not run.
    static SPARES: ManuallyDrop<[Cell<Option<Arc<Reaction>>>; SEATS]> =
        const { ManuallyDrop::new([const { Cell::new(None) }; SEATS]) };
}

/// While this lives, its thread keeps the reactions of one pool.
pub(super) struct Service(());

impl Service {
    pub(super) fn begin(pool: &PoolSlot) -> Self {
        SERVED.with(|served| served.set(std::ptr::from_ref(pool).addr()));
        Self(())
    }

    /// Lets go of this thread's spares.
    pub(super) fn start_over(&self) {
        SPARES.with(|spares| spares.iter().filter_map(Cell::take).for_each(let_go));
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        SERVED.with(|served| served.set(NO_POOL));
        self.start_over();
    }
}

/// The address of the pool whose workers may have a reaction among their spares, or zero. It changes
/// under the scheduler's lock, so an unbinding either sees it set, or keeps it from being set.
#[derive(Default)]
pub(crate) struct Spareable(AtomicUsize);

impl Spareable {
    /// Returns whether the pool's workers must start over.
    pub(super) fn revoke(&self) -> bool {
        self.0.swap(0, Relaxed) != 0
    }
}

/// Keeps the reaction of a task that has ended, if it is one of this worker's pool.
#[inline(always)]
pub(super) fn keep(reaction: Arc<Reaction>) {
    let is_kept = reaction.placement.spareable.0.load(Relaxed) == SERVED.with(Cell::get);
    let surplus = match is_kept || admit(&reaction) {
        true => exchange(reaction.id as usize, Some(reaction)),
        false => Some(reaction),
    };
    if let Some(reaction) = surplus {
        let_go(reaction);
    }
}

/// Whether this worker may keep a reaction that none has kept yet.
#[inline(never)]
fn admit(reaction: &Reaction) -> bool {
    let pool = Arc::as_ptr(&reaction.placement.pool).addr();
    let admit = |_: &mut _, _: &mut _| {
        let is_bound = reaction.is_bound();
        if is_bound {
            reaction.placement.spareable.0.store(pool, Relaxed);
        }
        is_bound
    };
    SERVED.with(Cell::get) == pool && reaction.plant.scheduler.change(admit)
}

/// This may be the last of the reaction, and so drop what the user's closure captured.
#[inline(never)]
fn let_go(reaction: Arc<Reaction>) {
    contain("dropping a reaction", || drop(reaction));
}

#[inline(always)]
fn exchange(seat: usize, spare: Option<Arc<Reaction>>) -> Option<Arc<Reaction>> {
    SPARES.with(
        #[inline(always)]
        |spares| spares[seat % SEATS].replace(spare),
    )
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
