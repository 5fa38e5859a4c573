//! A reaction that is being bound, as its words see it.

mod messages;
mod tasks;
mod triggers;

pub use triggers::Stage;

use super::ReactorId;
use super::commit::Draft;
use crate::graph::{Edge, Node, Relation};
use crate::{PlantHandle, ReactionHandle};
use std::any::Any;
use std::fmt::{self, Display};

/// A reaction that is being bound. Its parameters declare themselves first, then its result, then
/// the words on the binding line.
pub struct Declaration(pub(crate) Draft);

/// # Context
impl Declaration {
    /// The plant that the reaction is bound in.
    pub fn plant(&self) -> &PlantHandle {
        &self.0.plant
    }

    /// The reactor that the reaction belongs to.
    pub fn reactor(&self) -> ReactorId {
        self.0.reactor.id
    }

    /// The reaction's name, as in `BallDetector::detect`.
    pub fn name(&self) -> String {
        format!("{}::{}", self.0.reactor.name, self.0.name)
    }

    /// The reaction's handle, which works once it is bound.
    pub fn handle(&self) -> ReactionHandle {
        ReactionHandle(self.0.link.clone())
    }

    /// The one `S` of this declaration, for words and inputs that work together.
    pub fn shared<S: Any + Default>(&mut self) -> &mut S {
        let shared = &mut self.0.shared;
        if !shared.iter().any(|value| value.is::<S>()) {
            shared.push(Box::<S>::default());
        }
        let mut values = shared.iter_mut();
        values
            .find_map(|value| value.downcast_mut())
            .expect("it was just added")
    }

    /// Runs `declare` after all words on the binding line, when it can see what they declared.
    pub fn finally(&mut self, declare: impl FnOnce(&mut Self) + 'static) {
        self.0.finally.push_back(Box::new(declare));
    }

    /// Refuses the binding. The plant then fails to build, with the reaction's name and `cause`.
    pub fn refuse(&mut self, cause: impl Display) {
        self.0.refusals.push(cause.to_string());
    }

    /// Runs `check` when every reactor has been installed, or on binding if the plant is built. An
    /// error [refuses](Self::refuse) the binding.
    pub fn check<E: Display>(&mut self, check: impl Fn() -> Result<(), E> + 'static) {
        let check = move || check().map_err(|cause| cause.to_string());
        self.0.checks.push(Box::new(check));
    }

    /// Adds an edge to the plant's [graph](crate::graph).
    pub fn edge(&mut self, relation: Relation, node: Node) {
        let mut known = self.0.edges.iter_mut();
        match known.find(|edge| edge.relation == relation && edge.node == node) {
            Some(edge) => edge.optional &= self.0.optional,
            None => self
                .0
                .edges
                .push(Edge::new(relation, node, self.0.optional)),
        }
    }
}

impl fmt::Debug for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Declaration").field(&self.name()).finish()
    }
}
