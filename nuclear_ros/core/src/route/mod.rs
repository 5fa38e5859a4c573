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

use crate::extend::{AnyMessage, Cause, Outbox, ReactorId, Sender};
use crate::graph::Node;
use crate::reaction::Reaction;
use crate::scheduler::Held;
use crate::sync::Mutex;
use crate::{Message, Source, Trigger};
use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use table::Dock;

pub(crate) use listeners::Watcher;
use listeners::{Handout, Listeners};

pub(crate) struct Route<T> {
    pub(crate) listeners: Listeners,
    pub(crate) store: Store,
    /// The sources from which something has declared that it emits this type.
    emitters: Mutex<Vec<Source>>,
    dock: Arc<Dock>,
    message: PhantomData<fn(T) -> T>,
}

impl<T: Message> Route<T> {
    fn new(dock: Arc<Dock>) -> Self {
        Self {
            listeners: Listeners::default(),
            store: Store::new(),
            emitters: Mutex::default(),
            dock,
            message: PhantomData,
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
        // The store comes first, so that no effect of this message can find an older one there.
        let Some(message) = (self.store).write(Held::new(message), sender.source, &self.listeners)
        else {
            return;
        };
        match self.listeners.sole.take() {
            Some(reaction) if reaction.takes_just::<(Trigger<T>,)>() => {
                reaction.make_task((Trigger::of(message),), outbox);
            }
            sole => self.offer(sole, message, sender.reactor, sender.source, outbox),
        }
    }

    /// The sender comes in parts, which stay in the caller's registers. Whole, it would be written to
    /// the stack in parts and read back in one, which stalls the processor.
    #[inline(never)]
    fn offer(
        &self,
        sole: Option<Arc<Reaction>>,
        message: Held<T>,
        reactor: Option<ReactorId>,
        source: Source,
        outbox: &mut Outbox,
    ) {
        let mut emitted = Emitted(Some(message), Sender { reactor, source });
        match sole {
            Some(reaction) => _ = reaction.offer(&mut emitted.cause(true), outbox),
            None if self.listeners.is_empty() => {}
            None => self.listeners.offer(&mut emitted, source, outbox),
        }
    }

    /// Whether the newest message is read, and nothing needs any other.
    pub(crate) fn is_only_a_co_message(&self) -> bool {
        self.store.keeps_only_the_newest() && self.listeners.is_empty()
    }

    fn is_heard(&self) -> bool {
        self.store.is_kept() || !self.listeners.is_empty()
    }
}

/// A message, until its last subscriber takes it.
struct Emitted<T>(Option<Held<T>>, Sender);

impl<T: Message> Handout for Emitted<T> {
    fn message(&self) -> &dyn Any {
        self.0.as_deref().expect("watchers come first")
    }

    fn share(&self) -> AnyMessage {
        let message = self.0.as_ref().expect("watchers come first");
        AnyMessage::new(message.share().clone()).with_source(self.1.source)
    }

    #[inline]
    fn cause(&mut self, is_last: bool) -> Cause {
        let message = match is_last {
            true => self.0.take(),
            false => self.0.as_ref().map(|it| it.share().clone().into()),
        };
        let message = message.expect("nobody comes after the last");
        let mut cause = Cause::of(self.1, message.stamp());
        cause.put_message(message);
        cause
    }
}

/// What binding needs of a route, whatever its message type.
pub(crate) trait AnyRoute: Any + Send + Sync {
    fn listeners(&self) -> &Listeners;
    fn is(&self, node: &Node) -> bool;
    /// The newest message of each source, if any is kept.
    fn newest(&self) -> Vec<AnyMessage>;
    /// From now on, keeps at least the last `depth` messages.
    fn retain(&self, depth: usize);
    fn declare_emitter(&self, source: Source);
    /// Whether anything has declared that it emits what a reaction in `source` hears.
    fn has_emitter(&self, source: Source) -> bool;
    /// Lets go of all subscribers and messages.
    fn close(&self);
}

impl<T: Message> AnyRoute for Route<T> {
    fn listeners(&self) -> &Listeners {
        &self.listeners
    }

    fn is(&self, node: &Node) -> bool {
        node.is_message::<T>()
    }

    fn newest(&self) -> Vec<AnyMessage> {
        self.store.newest_of_each_source()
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
        self.listeners.clear();
        self.store.close();
    }
}
