//! Where a reactor binds its reactions.

use super::{Binder, Binding, Instance, Reactor};
use crate::extend::{Callback, Committed, Declaration, Draft, Inputs, Output, ReactorId, Sender};
use crate::graph::{Edge, Node, Relation};
use crate::plant::Problem;
use crate::reaction::Bound;
use crate::route::AnyRoute;
use crate::scheduler::{Access, Guarded};
use crate::{Emit, Message, PlantHandle, Source, names};
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

/// Binds the reactions of the reactor `R`. See [`Reactor`].
pub struct Reactions<R> {
    plant: PlantHandle,
    instance: Arc<Instance>,
    reactor: Arc<Guarded<R>>,
    pub(super) batch: Batch,
}

/// Reactions that go live together, or not at all.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) committed: Vec<Committed>,
    pub(crate) problems: Vec<Problem>,
}

impl<R: Reactor> Reactions<R> {
    /// Binds a method, or a closure that takes the reactor first. Words can follow.
    pub fn on<F, Receiver, I>(&mut self, reaction: F) -> Binding<'_>
    where
        F: Callback<R, Receiver, I>,
        F::Output: Output,
        Receiver: 'static,
        I: Inputs,
    {
        let (plant, instance) = (self.plant.clone(), self.instance.clone());
        let draft = Draft::new(plant, instance, names::of_function::<F>(), F::ACCESS);
        let mut declaration = Declaration(draft);
        let body = Bound::new(reaction, self.reactor.clone(), &mut declaration);
        Binding::new(declaration, Box::new(body), &mut self.batch)
    }

    /// Declares that the reactor emits `T` from outside its reactions, from a thread of its own for
    /// one.
    ///
    /// What it sends before the plant starts reaches all reactors, however late they are installed,
    /// and is there as a co-message for the startup reactions.
    pub fn emitter<T: Message>(&mut self) -> Emit<T> {
        let route = self.plant.routes().of::<T>();
        route.declare_emitter(self.instance.source);
        self.edge(Relation::Emit, Node::message::<T>());
        let sender = Sender {
            reactor: Some(self.instance.id),
            source: self.instance.source,
        };
        Emit::new(route, sender)
    }

    /// Declares that a reaction that is bound later emits `T`.
    pub fn will_emit<T: Message>(&mut self) {
        self.emitter::<T>();
    }

    /// Declares that a reaction that is bound later reads `T`, so that the newest is kept for it.
    pub fn will_read<T: Message>(&mut self) {
        self.plant.routes().of::<T>().retain(1);
        self.edge(Relation::CoMessage, Node::message::<T>());
    }

    /// Binds more reactions while the plant runs.
    pub fn binder(&self) -> Binder<R> {
        Binder::new(self.plant.clone(), self.instance.clone(), &self.reactor)
    }

    /// Asks for up to `time` between the [`Stopping`](crate::Stopping) message and the end of
    /// normal running. Return [`ReadyToStop`](crate::ReadyToStop) from a reaction to give it back.
    pub fn delay_shutdown(&mut self, time: Duration) {
        self.plant.0.lifecycle.grant_time(self.instance.id, time);
    }

    /// Makes the plant fail to build, with the reactor's name and `cause`.
    pub fn refuse(&mut self, cause: impl Display) {
        let problem = Problem::refused(&self.instance.name, cause.to_string());
        self.batch.problems.push(problem);
    }

    /// Adds an edge of the reactor as a whole to the plant's [graph](crate::graph).
    pub fn edge(&mut self, relation: Relation, node: Node) {
        let edge = Edge::new(relation, node, false);
        self.plant.0.registry.add_edge(self.instance.id, edge);
    }

    /// The plant that the reactor is installed in.
    pub fn plant(&self) -> &PlantHandle {
        &self.plant
    }

    /// The reactor's identity, as [`Cause::emitted_by`](crate::extend::Cause::emitted_by) gives it.
    pub fn reactor(&self) -> ReactorId {
        self.instance.id
    }

    pub(super) fn new(
        plant: PlantHandle,
        instance: Arc<Instance>,
        reactor: Arc<Guarded<R>>,
    ) -> Self {
        let batch = Batch::default();
        Self {
            plant,
            instance,
            reactor,
            batch,
        }
    }

    /// Adds `reactor` to the plant, and returns it with its reactions.
    pub(crate) fn install(plant: &PlantHandle, source: Source, reactor: R) -> (ReactorId, Batch) {
        let name = names::short_type_name(std::any::type_name::<R>());
        let (instance, reactor) = plant.0.registry.add_reactor(&name, source, reactor);
        let mut reactions = Self::new(plant.clone(), instance.clone(), reactor.clone());

        let gate = &instance.slot.gate;
        let mut permit = gate
            .try_enter(Access::Exclusive)
            .expect("it has no tasks yet");
        reactor.exclusive(&mut permit).install(&mut reactions);
        gate.leave(permit);
        (instance.id, reactions.batch)
    }
}

impl<R> fmt::Debug for Reactions<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reactions")
            .field(&self.instance.name)
            .finish()
    }
}
