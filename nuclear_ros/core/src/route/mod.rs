//! The way from an emit to the reactions that it triggers.
//!
//! A plant has one route for each message type. Whatever emits or reads the type looks the route
//! up once, when it is bound, and from then on holds it as a `Route<T>`.

mod emit;
mod store;
mod table;

pub use emit::Emit;
pub(crate) use store::Store;
pub(crate) use table::Routes;

use crate::extend::{Cause, Outbox, Sender};
use crate::reaction::Reaction;
use crate::sync::Mutex;
use crate::{Message, Source};
use arc_swap::ArcSwap;
use std::any::Any;
use std::sync::Arc;
use table::Dock;

pub(crate) struct Route<T> {
    /// In binding order. Replaced whole on a change, so that an emit takes no lock to read it.
    subscribers: ArcSwap<Vec<Arc<Reaction>>>,
    pub(crate) store: Store<T>,
    /// The sources from which something has declared that it emits this type.
    emitters: Mutex<Vec<Source>>,
    dock: Arc<Dock>,
}

impl<T: Message> Route<T> {
    fn new(dock: Arc<Dock>) -> Self {
        Self {
            subscribers: ArcSwap::default(),
            store: Store::new(),
            emitters: Mutex::default(),
            dock,
        }
    }

    /// Stores the message, then puts a task in `outbox` for each subscriber that accepts it.
    #[inline]
    pub(crate) fn deliver(&self, message: Arc<T>, sender: Sender, outbox: &mut Outbox) {
        // The store comes first, so that no effect of this message can find an older one there.
        self.store.write(&message, sender.source);

        let subscribers = self.subscribers.load();
        if let Some((last, others)) = subscribers.split_last() {
            for reaction in others {
                reaction.offer(Cause::message(message.clone(), sender), outbox);
            }
            last.offer(Cause::message(message, sender), outbox);
        }
    }
}

/// What binding needs of a route, whatever its message type.
pub(crate) trait AnyRoute: Any + Send + Sync {
    fn subscribe(&self, reaction: &Arc<Reaction>);
    fn unsubscribe(&self, reaction: &Reaction);
    /// From now on, keeps at least the last `depth` messages.
    fn retain(&self, depth: usize);
    fn declare_emitter(&self, source: Source);
    /// Whether anything has declared that it emits what a reaction in `source` hears.
    fn has_emitter(&self, source: Source) -> bool;
    /// Lets go of all subscribers and messages.
    fn close(&self);
}

impl<T: Message> AnyRoute for Route<T> {
    fn subscribe(&self, reaction: &Arc<Reaction>) {
        self.subscribers
            .rcu(|old| old.iter().chain([reaction]).cloned().collect::<Vec<_>>());
    }

    fn unsubscribe(&self, reaction: &Reaction) {
        self.subscribers.rcu(|old| {
            let others = old.iter().filter(|other| other.id != reaction.id);
            others.cloned().collect::<Vec<_>>()
        });
    }

    fn retain(&self, depth: usize) {
        self.store.retain(depth);
    }

    fn declare_emitter(&self, source: Source) {
        let mut emitters = self.emitters.lock();
        if !emitters.contains(&source) {
            emitters.push(source);
        }
    }

    fn has_emitter(&self, source: Source) -> bool {
        let emitters = self.emitters.lock();
        emitters.iter().any(|&origin| source.hears(origin))
    }

    fn close(&self) {
        self.subscribers.store(Arc::default());
        self.store.close();
    }
}
