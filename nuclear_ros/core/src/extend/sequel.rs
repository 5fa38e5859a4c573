//! Finishes work that outlasts the task that began it.

use super::Outbox;
use crate::reaction::Reaction;
use crate::{BoxError, DropReason, Source};
use std::fmt;
use std::sync::Arc;

/// Delivers a late result in a reaction's name, from any thread, even if the reaction has been
/// unbound since. Get it from [`TriggerHandle::sequel`](super::TriggerHandle::sequel).
///
/// It keeps the reactor alive, so let go of it when the [`StopSignal`](crate::StopSignal) is raised.
pub struct Sequel {
    pub(super) reaction: Arc<Reaction>,
    pub(super) source: Source,
}

impl Sequel {
    /// Runs `deliver` on this thread, without holding the reactor. An error or a panic in it is a
    /// [`Failure`](crate::Failure) of the reaction.
    pub fn finish(self, deliver: impl FnOnce(&mut Outbox) -> Result<(), BoxError>) {
        let mut outbox = Outbox::new();
        outbox.source = self.source;
        self.reaction.answer_for(deliver, None, &mut outbox);
        self.reaction.plant.scheduler.submit(&mut outbox);
    }

    /// Gives the work up, and counts that under `reason`.
    pub fn abandon(self, reason: DropReason) {
        self.reaction.count_drops(reason, 1);
    }
}

impl fmt::Debug for Sequel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sequel").field(&self.reaction.name).finish()
    }
}
