//! The way from an emit to the reactions that it triggers.
//!
//! A plant has one route for each message type. Whatever emits or reads the type looks the route
//! up once, when it is bound, and from then on holds it as a `Route<T>`.

mod delayed;
mod emit;
mod express;
mod listeners;
mod shelf;
mod store;
mod table;

pub use emit::Emit;
pub(crate) use shelf::{Complaint, Entry};
pub(crate) use store::Store;
pub(crate) use table::Routes;

use crate::extend::{Cause, Outbox, Sender};
use crate::reaction::Reaction;
use crate::sync::atomic::{AtomicUsize, Ordering};
use crate::sync::{Mutex, Patience};
use crate::{DropReason, Message, Source};
use arc_swap::ArcSwap;
use express::Express;
use std::any::Any;
use std::sync::Arc;
use table::Dock;
use try_lock::TryLock;

use listeners::Listeners;
pub(crate) use listeners::Watcher;

pub(crate) struct Route<T> {
    /// Replaced whole on a change, so that no emit waits to read it.
    listeners: ArcSwap<Listeners<T>>,
    /// Rises after each change.
    version: AtomicUsize,
    express: TryLock<Express<T>>,
    pub(crate) store: Store<T>,
    /// The sources from which something has declared that it emits this type.
    emitters: Mutex<Vec<Source>>,
    dock: Arc<Dock>,
}

impl<T: Message> Route<T> {
    fn new(dock: Arc<Dock>) -> Self {
        Self {
            listeners: ArcSwap::default(),
            version: AtomicUsize::new(0),
            express: TryLock::new(Express::new()),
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
        let Some(mut express) = self.express.try_lock() else {
            return self.deliver_beside(message.into(), sender, outbox);
        };
        if express.version != self.version.load(Ordering::Acquire) {
            self.refresh(&mut express);
        }
        let message = express.share(message);
        self.offer(&express.listeners, message, sender, outbox);
    }

    #[cold]
    fn deliver_beside(&self, message: Arc<T>, sender: Sender, outbox: &mut Outbox) {
        self.offer(&self.listeners.load(), message, sender, outbox);
    }

    #[inline(always)]
    fn offer(
        &self,
        listeners: &Listeners<T>,
        message: Arc<T>,
        sender: Sender,
        outbox: &mut Outbox,
    ) {
        // The store comes first, so that no effect of this message can find an older one there.
        self.store.write(&message, sender.source);
        for watcher in &listeners.watchers {
            watcher.tell(&message, sender.source, outbox);
        }
        if let Some((last, others)) = listeners.subscribers.split_last() {
            for reaction in others {
                Self::offer_shared(reaction, &message, sender, outbox);
            }
            Self::offer_to(last, message, sender, outbox);
        }
    }

    #[inline(always)]
    fn offer_to(reaction: &Arc<Reaction>, message: Arc<T>, sender: Sender, outbox: &mut Outbox) {
        let mut cause = Cause::of(sender, message.stamp());
        cause.put(message);
        reaction.offer(&mut cause, outbox);
    }

    #[inline(never)]
    fn offer_shared(
        reaction: &Arc<Reaction>,
        message: &Arc<T>,
        sender: Sender,
        outbox: &mut Outbox,
    ) {
        Self::offer_to(reaction, message.clone(), sender, outbox);
    }

    #[cold]
    fn refresh(&self, express: &mut Express<T>) {
        express.version = self.version.load(Ordering::Acquire);
        express.listeners = Listeners::clone(&self.listeners.load());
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

    fn change(&self, change: impl Fn(&mut Listeners<T>)) {
        self.listeners.rcu(|old| {
            let mut new = Listeners::clone(old);
            change(&mut new);
            new
        });
        self.version.fetch_add(1, Ordering::Release);
        // Now if possible, so that an unbound reaction is freed without waiting for an emit.
        self.try_refresh();
    }

    fn try_refresh(&self) -> bool {
        let express = self.express.try_lock();
        express
            .map(|mut express| self.refresh(&mut express))
            .is_some()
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
        // An emit that is under way has a copy of the list, which would keep its reactors alive.
        Patience::new().wait_until(|| self.try_refresh());
        self.store.close();
    }
}
