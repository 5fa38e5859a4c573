//! Declares the messages that a reaction reads and emits, and their source.

use crate::extend::{Declaration, History, MessageType, Outbox, Outlet, Sender};
use crate::graph::{Node, Relation};
use crate::reaction::Scope;
use crate::route::Watcher;
use crate::{Emit, Message, Source};
use std::sync::Arc;

/// # Messages
impl Declaration {
    /// Triggers the reaction on each `T`. If anything else triggers it too, the history holds the
    /// newest `T`.
    pub fn trigger_on<T: Message>(&mut self) -> History<T> {
        let route = self.0.plant.routes().of::<T>();
        self.edge(Relation::Trigger, Node::message::<T>());
        self.0.require(&route);
        self.0.subscribe(route.clone());
        let message = MessageType::of::<T>();
        if !self.0.optional && !self.0.required_triggers.contains(&message) {
            self.0.required_triggers.push(message);
        }
        History(route)
    }

    /// The message types that trigger the reaction and are not optional.
    pub fn required_triggers(&self) -> &[MessageType] {
        &self.0.required_triggers
    }

    /// Calls `watcher` with each `T` that the reaction's source hears, once it is stored, and
    /// without triggering the reaction. It runs on the emitter's thread, and must not block.
    pub fn watch<T: Message>(&mut self, watcher: impl Fn(&T, &mut Outbox) + Send + Sync + 'static) {
        let route = self.0.plant.routes().of::<T>();
        self.edge(Relation::CoMessage, Node::message::<T>());
        self.0.require(&route);
        self.finally(move |declaration| {
            let source = declaration.0.scope.fixed();
            let watcher = Arc::new(Watcher::new(source, watcher));
            let (watched, added) = (route.clone(), watcher.clone());
            declaration.on_start(move || watched.listeners.add_watcher(&added));
            declaration.on_unbind(move || route.listeners.remove_watcher(&watcher));
        });
    }

    /// Keeps at least the last `depth` messages of type `T` for the reaction to read.
    pub fn read<T: Message>(&mut self, depth: usize) -> History<T> {
        self.edge(Relation::CoMessage, Node::message::<T>());
        self.retain(depth)
    }

    /// Like [`read`](Self::read), for a type that is already in the graph as a trigger.
    pub fn retain<T: Message>(&mut self, depth: usize) -> History<T> {
        let route = self.0.plant.routes().of::<T>();
        crate::route::AnyRoute::retain(&*route, depth);
        self.0.require(&route);
        History(route)
    }

    /// Runs `declare`, with whatever it reads marked as optional: the plant builds even if nothing
    /// emits that.
    pub fn optionally<R>(&mut self, declare: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.0.optional, true);
        let result = declare(self);
        self.0.optional = outer;
        result
    }

    /// Declares that the reaction emits `T` from a hook or as its result.
    pub fn outlet<T: Message>(&mut self) -> Outlet<T> {
        let route = self.0.plant.routes().of::<T>();
        self.edge(Relation::Emit, Node::message::<T>());
        self.0.emitted.push(route.clone());
        let reactor = self.reactor();
        Outlet { route, reactor }
    }

    /// Declares that the reaction emits `T` from anywhere.
    pub fn emitter<T: Message>(&mut self) -> Emit<T> {
        let sender = Sender {
            reactor: Some(self.reactor()),
            source: self.0.scope.fixed(),
        };
        Emit::new(self.outlet().route, sender)
    }

    /// Makes the reaction work in `source`.
    pub fn set_source(&mut self, source: Source) {
        self.0.scope = Scope::In(source);
    }

    /// Makes each task work in the source of its trigger.
    pub fn set_per_source(&mut self) {
        self.0.scope = Scope::OfTrigger;
    }

    /// Whether each task works in the source of its trigger.
    pub fn is_per_source(&self) -> bool {
        self.0.scope == Scope::OfTrigger
    }
}
