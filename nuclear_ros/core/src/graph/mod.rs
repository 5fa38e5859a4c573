//! Who triggers on, reads and emits what. A plant knows this before its first message.
//!
//! ```
//! use nuclear_ros::graph::Format;
//! use nuclear_ros::{Message, PowerPlant, Reactions, Reactor};
//!
//! #[derive(Message)]
//! struct Greeting;
//!
//! struct Greeter;
//!
//! impl Reactor for Greeter {
//!     fn install(&mut self, reactions: &mut Reactions<Self>) {
//!         reactions.on(|_: &Self| Greeting).named("greet").startup();
//!     }
//! }
//!
//! let graph = PowerPlant::builder().install(Greeter).build()?.handle().graph();
//! assert!(graph.render(Format::Mermaid).contains("Greeting"));
//! assert_eq!(graph.figures().callbacks, 1);
//! # Ok::<(), nuclear_ros::BuildError>(())
//! ```

mod diagram;
mod dot;
mod figures;
mod format;
mod json;
mod mermaid;

pub use figures::Figures;
pub use format::{Format, UnknownFormat};

use crate::{Message, Priority, names};
use std::collections::BTreeMap;

/// A plant's reactors and what they are connected to. Get it from
/// [`PlantHandle::graph`](crate::PlantHandle::graph).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graph {
    /// In the order of installation.
    pub reactors: Vec<ReactorNode>,
}

impl Graph {
    /// Numbers the nodes from 0, by kind and then by name.
    fn numbered_nodes(&self) -> BTreeMap<&Node, usize> {
        let edges = self.reactors.iter().flat_map(ReactorNode::all_edges);
        let mut nodes: BTreeMap<_, _> = edges.map(|edge| (&edge.node, 0)).collect();
        for (number, slot) in nodes.values_mut().enumerate() {
            *slot = number;
        }
        nodes
    }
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

impl ReactorNode {
    fn all_edges(&self) -> impl Iterator<Item = &Edge> {
        let of_reactions = self.reactions.iter().flat_map(|reaction| &reaction.edges);
        of_reactions.chain(&self.edges)
    }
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
    name: String,
    /// With module paths, so that two types of one name are two nodes.
    key: String,
}

impl Node {
    const MESSAGE: &str = "message";
    const EVENT: &str = "event";

    /// The node of the message type `T`, whose kind is `message`.
    pub fn message<T: Message>() -> Self {
        Self {
            kind: Self::MESSAGE,
            name: names::short_type_name(T::name()),
            key: std::any::type_name::<T>().to_owned(),
        }
    }

    pub(crate) fn is_message<T: Message>(&self) -> bool {
        self.kind == Self::MESSAGE && self.key == std::any::type_name::<T>()
    }

    /// A node such as (`topic`, `/cmd_vel`) or (`event`, `every 10ms`).
    pub fn new(kind: &'static str, name: impl Into<String>) -> Self {
        let name = name.into();
        let key = name.clone();
        Self { kind, name, key }
    }

    /// A node that stands for the type `T`, and is named after it.
    pub fn of_type<T: ?Sized>(kind: &'static str) -> Self {
        let key = std::any::type_name::<T>().to_owned();
        let name = names::short_type_name(&key);
        Self { kind, name, key }
    }

    /// A node of kind `event`: a timer, a stage or the like.
    pub fn event(name: impl Into<String>) -> Self {
        Self::new(Self::EVENT, name)
    }

    /// What sort of thing it is: `message`, `event`, or whatever a word calls its own.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Its name, without Rust module paths.
    pub fn name(&self) -> &str {
        &self.name
    }
}
