//! Who hears the messages of a route.

use crate::Source;
use crate::extend::Outbox;
use crate::reaction::{Reaction, contain};
use std::sync::Arc;

pub(super) struct Listeners<T> {
    /// In binding order.
    pub(super) subscribers: Vec<Arc<Reaction>>,
    pub(super) watchers: Vec<Arc<Watcher<T>>>,
}

type Watch<T> = dyn Fn(&T, &mut Outbox) + Send + Sync;

/// A word that hears of messages without being triggered by them.
pub(crate) struct Watcher<T> {
    source: Source,
    watch: Box<Watch<T>>,
}

impl<T> Watcher<T> {
    pub(crate) fn new(
        source: Source,
        watch: impl Fn(&T, &mut Outbox) + Send + Sync + 'static,
    ) -> Self {
        let watch = Box::new(watch);
        Self { source, watch }
    }

    #[inline(never)]
    pub(super) fn tell(&self, message: &T, origin: Source, outbox: &mut Outbox) {
        if self.source.hears(origin) {
            contain("a word", || (self.watch)(message, outbox));
        }
    }
}

impl<T> Listeners<T> {
    /// The subscriber, if nothing else listens.
    pub(super) fn sole(&self) -> Option<&Arc<Reaction>> {
        match (&*self.subscribers, &*self.watchers) {
            ([sole], []) => Some(sole),
            _ => None,
        }
    }
}

impl<T> Default for Listeners<T> {
    fn default() -> Self {
        Self {
            subscribers: Vec::new(),
            watchers: Vec::new(),
        }
    }
}

impl<T> Clone for Listeners<T> {
    fn clone(&self) -> Self {
        Self {
            subscribers: self.subscribers.clone(),
            watchers: self.watchers.clone(),
        }
    }
}
