//! One call of a reaction, from its trigger to its end.

use super::placement::Placement;
use super::raw::{Parcel, Permit};
use crate::extend::Outbox;
use crate::reaction::Call;
use crate::{DropReason, Source};

/// A call whose inputs are fixed.
///
/// It runs in an [`Outbox`], where it was made or the queue put it, since moving it costs as much as
/// the rest of a hop. It keeps its reactor and groups until its outputs have taken their place in
/// line, so that those of a `&mut self` reaction stay in order.
pub(crate) struct Task {
    pub(crate) call: Call,
    pub(crate) inputs: Parcel,
}

// The compiler copies anything larger by calling `memmove`.
const _: () = assert!(size_of::<Task>() <= 128);

impl Task {
    #[inline]
    pub(crate) fn placement(&self) -> &Placement {
        &self.call.reaction.placement
    }

    pub(super) fn source(&self) -> Source {
        self.call.source
    }

    /// Takes the reactor and groups if there is room, ahead of anything queued. Needs the
    /// scheduler's lock.
    pub(super) fn enter_first(&self) -> Option<Permit> {
        let placement = self.placement();
        self.with_groups(placement.gate.try_enter_first(placement.access)?)
    }

    /// Takes the reactor and groups if there is room and nothing is queued for them. With groups,
    /// this needs the scheduler's lock.
    #[inline]
    pub(super) fn try_enter(&self) -> Option<Permit> {
        let placement = self.placement();
        if !placement.groups.iter().all(|group| group.is_open()) {
            return None;
        }
        self.with_groups(placement.gate.try_enter(placement.access)?)
    }

    #[inline]
    fn with_groups(&self, permit: Permit) -> Option<Permit> {
        for group in &self.placement().groups {
            group.running.raise(1);
        }
        Some(permit)
    }

    /// Calls the reaction, and leaves the tasks that it causes in `outbox`.
    #[inline(always)]
    pub(super) fn run(&mut self, permit: &mut Permit, outbox: &mut Outbox) {
        self.call.run(&mut self.inputs, permit, outbox);
    }

    /// Drops all that it holds but its reaction.
    #[inline(never)]
    pub(crate) fn clear(&mut self) {
        self.inputs.clear();
        (self.call.birth, self.call.memo) = (None, None);
    }

    /// Gives up on a task that will not run.
    pub(super) fn abandon(self, reason: DropReason, outbox: &mut Outbox) {
        self.call.abandon(self.inputs, reason, outbox);
    }

    /// Lets go of the reactor and groups. Needs the scheduler's lock.
    pub(super) fn release(&self, permit: Permit) {
        let placement = self.placement();
        for group in &placement.groups {
            group.running.lower();
        }
        placement.gate.leave(permit);
    }
}
