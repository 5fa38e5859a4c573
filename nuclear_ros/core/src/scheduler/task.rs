//! One call of a reaction, in its three states: created, started and ended.

use super::gate::Permit;
use super::placement::Placement;
use crate::extend::Outbox;
use crate::reaction::{Call, Parcel};
use crate::{DropReason, Source};

/// A call whose inputs are fixed, and which has not started.
pub(crate) struct Task {
    pub(crate) call: Call,
    pub(crate) inputs: Parcel,
}

/// A task that holds its reactor and groups.
pub(super) struct Started {
    pub(super) task: Task,
    pub(super) permit: Permit,
}

/// A task that has run, and still holds its reactor and groups. Its outputs take their place in
/// line before it lets go, so that those of a `&mut self` reaction stay in order.
pub(super) struct Ended {
    pub(super) call: Call,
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

    /// Starts if there is room, ahead of anything queued. Needs the scheduler's lock.
    pub(super) fn start_first(self) -> Result<Started, Self> {
        let placement = self.placement();
        let permit = placement.reactor.gate.try_enter_first(placement.access);
        self.start_with(permit)
    }

    /// Starts if there is room and nothing is queued for it. With groups, this needs the
    /// scheduler's lock.
    #[inline]
    pub(super) fn try_start(self) -> Result<Started, Self> {
        let placement = self.placement();
        if !placement.groups.iter().all(|group| group.is_open()) {
            return Err(self);
        }
        let permit = placement.reactor.gate.try_enter(placement.access);
        self.start_with(permit)
    }

    #[inline]
    fn start_with(self, permit: Option<Permit>) -> Result<Started, Self> {
        let Some(permit) = permit else {
            return Err(self);
        };
        for group in &self.placement().groups {
            group.running.raise(1);
        }
        Ok(Started { task: self, permit })
    }

    /// Gives up on a task that will not run.
    pub(super) fn abandon(self, reason: DropReason, outbox: &mut Outbox) {
        self.call.abandon(self.inputs, reason, outbox);
    }
}

impl Started {
    /// Calls the reaction, and leaves the tasks that it causes in `outbox`.
    #[inline]
    pub(super) fn run(self, outbox: &mut Outbox) -> Ended {
        let Self {
            task: Task { call, inputs },
            mut permit,
        } = self;
        call.run(inputs, &mut permit, outbox);
        Ended { call, permit }
    }
}

impl Ended {
    #[inline]
    pub(super) fn placement(&self) -> &Placement {
        &self.call.reaction.placement
    }

    /// Lets go of the reactor and groups. With groups, this needs the scheduler's lock, and the
    /// call that comes back is to be dropped outside it.
    ///
    /// Also returns whether any task is queued for the reactor.
    #[inline]
    pub(super) fn release(self) -> (Call, bool) {
        let placement = &self.call.reaction.placement;
        for group in &placement.groups {
            group.running.lower();
        }
        let queued = placement.reactor.gate.leave(self.permit);
        (self.call, queued)
    }
}
