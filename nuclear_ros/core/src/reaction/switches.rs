//! The bits of a reaction's state, which say whether and how it makes tasks.

use super::Reaction;
use crate::sync::atomic::Ordering;

/// A reaction makes tasks only while all of these are on.
#[derive(Clone, Copy)]
pub(crate) enum Switch {
    Enabled = 1,
    ReactorEnabled = 2,
    Bound = 4,
}

pub(super) const SWITCHES: u8 =
    Switch::Enabled as u8 | Switch::ReactorEnabled as u8 | Switch::Bound as u8;

/// The other reasons to look closer before making a task.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// Its tasks are timed.
    Measured = 8,
    /// The plant no longer accepts every task.
    Draining = 16,
    /// It has a precondition or a source, or always runs inline.
    Particular = 32,
    /// Its task for the shutdown stage has not ended.
    ShuttingDown = 64,
}

impl Reaction {
    /// Returns whether that changed it.
    pub(crate) fn set(&self, switch: Switch, on: bool) -> bool {
        let bit = switch as u8;
        let before = match on {
            true => self.state.fetch_and(!bit, Ordering::Relaxed),
            false => self.state.fetch_or(bit, Ordering::Relaxed),
        };
        if on && before & SWITCHES == bit {
            self.hooks.enable();
        }
        (before & bit == 0) != on
    }

    pub(crate) fn mark(&self, mark: Mark, set: bool) {
        match set {
            true => self.state.fetch_or(mark as u8, Ordering::Relaxed),
            false => self.state.fetch_and(!(mark as u8), Ordering::Relaxed),
        };
    }

    pub(crate) fn is_marked(&self, mark: Mark) -> bool {
        self.state.load(Ordering::Relaxed) & mark as u8 != 0
    }

    /// A reaction with a deadline is measured in any case.
    pub(crate) fn set_measured(&self, measured: bool) {
        self.mark(
            Mark::Measured,
            measured || self.measurements.deadline.is_some(),
        );
    }

    #[inline]
    pub(crate) fn is_on(&self, switch: Switch) -> bool {
        self.state.load(Ordering::Relaxed) & switch as u8 == 0
    }

    #[inline]
    pub(crate) fn is_bound(&self) -> bool {
        self.is_on(Switch::Bound)
    }

    pub(crate) fn unbind(&self) {
        if !self.set(Switch::Bound, false) {
            return;
        }
        for route in &self.subscriptions {
            route.listeners().unsubscribe(self);
        }
        self.plant.scheduler.forget(self);
        self.plant.registry.remove(self);
        self.hooks.unbind();
    }
}
