//! Who triggers on, reads and emits what. A plant knows this before its first message.

use crate::{Message, Priority, names};

/// A plant's reactors and what they are connected to. Get it from
/// [`PlantHandle::graph`](crate::PlantHandle::graph).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graph {
    /// In the order of installation.
    pub reactors: Vec<ReactorNode>,
}

/// A reactor in a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReactorNode {
    /// As in `Camera`, `left/Camera`, or `Camera#2` for a second one.
    pub name: String,
    /// In binding order.
    pub reactions: Vec<ReactionNode>,
    /// What it emits or reads outside those reactions.
    pub edges: Vec<Edge>,
}

/// A reaction in a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReactionNode {
    /// As in `BallDetector::detect`.
    pub name: String,
    /// Its priority.
    pub priority: Priority,
    /// The name of its pool.
    pub pool: String,
    /// What triggers it, and what it reads and emits.
    pub edges: Vec<Edge>,
}

/// Connects a reaction or reactor to a [`Node`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// What the node is to the reaction.
    pub relation: Relation,
    /// The other end.
    pub node: Node,
    /// Whether the reaction runs without it.
    pub optional: bool,
}

impl Edge {
    pub(crate) fn new(relation: Relation, node: Node, optional: bool) -> Self {
        Self {
            relation,
            node,
            optional,
        }
    }
}

/// What a [`Node`] is to a reaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// It makes the reaction run.
    Trigger,
    /// The reaction reads it when something else makes it run.
    CoMessage,
    /// The reaction produces it.
    Emit,
}

/// A message type, or anything else that a word connects a reaction to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    kind: &'static str,
    /// With module paths, so that two types of one name are two nodes.
    key: String,
    name: String,
}

impl Node {
    /// The node of the message type `T`, whose kind is `message`.
    pub fn message<T: Message>() -> Self {
        Self {
            kind: "message",
            key: std::any::type_name::<T>().to_owned(),
            name: names::without_paths(T::name()),
        }
    }

    /// A node such as (`topic`, `/cmd_vel`) or (`event`, `every 10ms`).
    pub fn new(kind: &'static str, name: impl Into<String>) -> Self {
        let name = name.into();
        let key = name.clone();
        Self { kind, key, name }
    }

    /// A node of kind `event`: a timer, a stage or the like.
    pub fn event(name: impl Into<String>) -> Self {
        Self::new("event", name)
    }

    /// What sort of thing it is.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Its name, without Rust module paths.
    pub fn name(&self) -> &str {
        &self.name
    }
}
