//! Collects messages for a test to look at.

use crate::sync::Mutex;
use crate::{Emit, Message, Reactions, Reactor, Trigger};
use std::fmt;
use std::sync::Arc;

/// Collects every message of one type, for a test. Clones share the collection.
///
/// Install a clone to see what a plant emits, or pass [`emitter`](Self::emitter) to a reaction that
/// the test calls by itself. See [`SteppedPlant`](crate::SteppedPlant) and [`Emit`] for examples.
pub struct Probe<T>(Arc<Mutex<Vec<Arc<T>>>>);

impl<T: Message> Probe<T> {
    /// An empty probe.
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// Removes and returns what has been collected, oldest first.
    pub fn take(&self) -> Vec<Arc<T>> {
        std::mem::take(&mut *self.0.lock())
    }

    /// An emitter that needs no plant. Whatever it is given lands here at once, delayed or not.
    pub fn emitter(&self) -> Emit<T> {
        Emit::to_probe(self.clone())
    }

    pub(crate) fn record(&self, message: Arc<T>) {
        self.0.lock().push(message);
    }

    fn collect(&mut self, message: Trigger<T>) {
        self.record(message.into());
    }
}

impl<T: Message> Reactor for Probe<T> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::collect);
    }
}

impl<T: Message> Default for Probe<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for Probe<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Message> fmt::Debug for Probe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Probe<{}>", T::name())
    }
}
