//! The way from an emit to the reactions that it triggers.
//!
//! A plant has one route for each message type. Whatever emits or reads the type looks the route
//! up once, when it is bound, and from then on holds it as a `Route<T>`.

mod delayed;
mod emit;
mod listeners;
mod shelf;
mod store;
mod table;

pub use emit::Emit;
pub(crate) use shelf::{Complaint, Entry};
pub(crate) use store::Store;
pub(crate) use table::Routes;

use crate::extend::{Cause, Outbox, ReactorId, Sender};
use crate::reaction::Reaction;
use crate::scheduler::{Held, SpareKey};
use crate::sync::Mutex;
use crate::{DropReason, Message, Source};
use arc_swap::ArcSwap;
use std::any::Any;
use std::sync::Arc;
use table::Dock;

use listeners::Listeners;
pub(crate) use listeners::Watcher;

pub(crate) struct Route<T> {
    /// Replaced whole on a change, so that no emit waits to read it.
    listeners: ArcSwap<Listeners<T>>,
    /// Names the subscriber if that is the only listener, as it is for most types.
    sole_listener: SpareKey,
    /// Held while those two are changed.
    changing: Mutex<()>,
    pub(crate) store: Store<T>,
    /// The sources from which something has declared that it emits this type.
    emitters: Mutex<Vec<Source>>,
    dock: Arc<Dock>,
}

impl<T: Message> Route<T> {
    fn new(dock: Arc<Dock>) -> Self {
        Self {
            listeners: ArcSwap::default(),
            sole_listener: SpareKey::default(),
            changing: Mutex::default(),
            store: Store::new(),
            emitters: Mutex::default(),
            dock,
        }
    }

    /// Stores the message, then puts a task in `outbox` for each subscriber that accepts it.
    #[inline]
    pub(crate) fn deliver(
        &self,
        message: impl Into<Arc<T>> + 'static,
        sender: Sender,
        outbox: &mut Outbox,
    ) {
        let message = Held::new(message);
        // The store comes first, so that no effect of this message can find an older one there.
        self.store.write(&message, sender.source);
        match self.sole_listener.take() {
            Some(reaction) => Self::offer(reaction, message, sender, outbox),
            None => self.offer_to_all(message, sender.reactor, sender.source, outbox),
        }
    }

    /// The sender comes in parts, which stay in the caller's registers. Whole, it would be written to
    /// the stack in parts and read back in one, which stalls the processor.
    #[inline(never)]
    fn offer_to_all(
        &self,
        message: Held<T>,
        reactor: Option<ReactorId>,
        source: Source,
        outbox: &mut Outbox,
    ) {
        let listeners = self.listeners.load();
        for watcher in &listeners.watchers {
            watcher.tell(&message, source, outbox);
        }
        let mut offer = |reaction: &Arc<Reaction>, message| {
            Self::offer(
                reaction.clone(),
                message,
                Sender { reactor, source },
                outbox,
            );
        };
        if let Some((last, others)) = listeners.subscribers.split_last() {
            for reaction in others {
                offer(reaction, message.share().clone().into());
            }
            offer(last, message);
        }
    }

    #[inline(always)]
    fn offer(reaction: Arc<Reaction>, message: Held<T>, sender: Sender, outbox: &mut Outbox) {
        let mut cause = Cause::of(sender, message.stamp());
        cause.put_message(message);
        reaction.offer(&mut cause, outbox);
    }

    /// Counts a drop for each reaction that a message from `origin` would have triggered.
    #[cold]
    fn count_lost(&self, origin: Source, reason: &DropReason) {
        for reaction in &self.listeners.load().subscribers {
            if reaction.scope.fixed().hears(origin) {
                reaction.count_drops(reason.clone(), 1);
            }
        }
    }

    /// Whether the newest message is read, and nothing needs any other.
    pub(crate) fn is_only_a_co_message(&self) -> bool {
        let listeners = self.listeners.load();
        self.store.keeps_only_the_newest()
            && listeners.subscribers.is_empty()
            && listeners.watchers.is_empty()
    }

    fn is_heard(&self) -> bool {
        let listeners = self.listeners.load();
        !listeners.subscribers.is_empty() || !listeners.watchers.is_empty() || self.store.is_kept()
    }

    pub(crate) fn add_watcher(&self, watcher: &Arc<Watcher<T>>) {
        self.change(|listeners| listeners.watchers.push(watcher.clone()));
    }

    pub(crate) fn remove_watcher(&self, watcher: &Arc<Watcher<T>>) {
        self.change(|listeners| {
            listeners
                .watchers
                .retain(|other| !Arc::ptr_eq(other, watcher));
        });
    }

    fn change(&self, change: impl FnOnce(&mut Listeners<T>)) {
        let changing = self.changing.lock();
        let mut new = Listeners::clone(&self.listeners.load());
        change(&mut new);
        let new = Arc::new(new);
        // An emit that comes in between reads the list.
        self.sole_listener.name(None);
        let old = self.listeners.swap(new.clone());
        self.sole_listener.name(new.sole());
        // Dropping the old list may drop a reaction, which runs the user's code.
        drop(changing);
        drop(old);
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
        self.change(|listeners| listeners.subscribers.push(reaction.clone()));
    }

    fn unsubscribe(&self, reaction: &Reaction) {
        self.change(|listeners| {
            listeners
                .subscribers
                .retain(|other| other.id != reaction.id);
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
        self.change(|listeners| *listeners = Listeners::default());
        self.store.close();
    }
}
