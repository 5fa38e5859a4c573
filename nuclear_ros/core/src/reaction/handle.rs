//! Switches a reaction off and on, or ends it.

use super::{DropReason, Reaction, Switch};
use crate::extend::{Cause, Declaration, Input};
use crate::statistics::ReactionStatistics;
use std::fmt;
use std::sync::{Arc, OnceLock, Weak};

/// Leads to a reaction from when it is bound until it is gone, and does not keep it alive.
#[derive(Clone, Default)]
pub(crate) struct Link(Arc<OnceLock<Weak<Reaction>>>);

impl Link {
    pub(crate) fn connect(&self, reaction: &Arc<Reaction>) {
        self.0.get_or_init(|| Arc::downgrade(reaction));
    }

    pub(crate) fn get(&self) -> Option<Arc<Reaction>> {
        self.0.get()?.upgrade()
    }

    pub(crate) fn leads_to(&self, reaction: &Reaction) -> bool {
        self.0
            .get()
            .is_some_and(|own| std::ptr::eq(own.as_ptr(), reaction))
    }
}

/// Controls one reaction. Get it from [`Binding::handle`](crate::Binding::handle), or take it as a
/// parameter to control the reaction itself.
///
/// Disabling and unbinding stop new tasks only: queued ones still run, and neither call waits for
/// one that is running. Dropping a handle does nothing.
#[derive(Clone)]
pub struct ReactionHandle(pub(crate) Link);

impl ReactionHandle {
    /// Lets the reaction be triggered again. What it missed is gone.
    pub fn enable(&self) {
        self.set_enabled(true);
    }

    /// Makes the reaction drop its triggers.
    pub fn disable(&self) {
        self.set_enabled(false);
    }

    /// Enables or disables the reaction.
    pub fn set_enabled(&self, enabled: bool) {
        if let Some(reaction) = self.0.get() {
            reaction.set(Switch::Enabled, enabled);
        }
    }

    /// Whether the reaction is bound and enabled, and its reactor is switched on.
    pub fn is_enabled(&self) -> bool {
        let switches = [Switch::Enabled, Switch::ReactorEnabled, Switch::Bound];
        let all_on =
            |reaction: Arc<Reaction>| switches.iter().all(|&switch| reaction.is_on(switch));
        self.0.get().is_some_and(all_on)
    }

    /// Ends the reaction for good, with its timers and whatever its words opened.
    ///
    /// What its function captured may be dropped later, by the last of its pool's workers to come
    /// back to the queue.
    pub fn unbind(&self) {
        if let Some(reaction) = self.0.get() {
            reaction.unbind();
        }
    }

    /// The reaction's figures, until it is gone.
    pub fn statistics(&self) -> Option<ReactionStatistics> {
        self.0
            .get()
            .map(|reaction| ReactionStatistics::of(&reaction))
    }

    /// Whether the reaction has not been unbound, and its plant still exists.
    pub fn is_bound(&self) -> bool {
        self.0.get().is_some_and(|reaction| reaction.is_bound())
    }
}

impl Input for ReactionHandle {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        declaration.handle()
    }

    fn fetch(handle: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(handle.clone())
    }
}

impl fmt::Debug for ReactionHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0.get().map(|reaction| reaction.name.clone());
        f.debug_tuple("ReactionHandle").field(&name).finish()
    }
}
