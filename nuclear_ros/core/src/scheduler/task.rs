//! One call of a reaction, before and after it has started.

use super::placement::Placement;
use super::raw::{Parcel, Permit};
use crate::extend::Outbox;
use crate::reaction::Call;
use crate::{DropReason, Source};

/// A call whose inputs are fixed.
pub(crate) struct Task {
    pub(crate) call: Call,
    pub(crate) inputs: Parcel,
}

/// A task that holds its reactor and groups. It keeps them until its outputs have taken their place
/// in line, so that those of a `&mut self` reaction stay in order.
pub(super) struct Started {
    pub(super) task: Task,
    pub(super) permit: Permit,
}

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

    /// Gives up on a task that will not run.
    pub(super) fn abandon(self, reason: DropReason, outbox: &mut Outbox) {
        self.call.abandon(self.inputs, reason, outbox);
    }
}

impl Started {
    /// Lets go of the reactor and groups. This needs the scheduler's lock, and the call that comes
    /// back is to be dropped outside it.
    pub(super) fn release(self) -> Call {
        let placement = self.task.placement();
        for group in &placement.groups {
            group.running.lower();
        }
        placement.gate.leave(self.permit);
        self.task.call
    }
}
