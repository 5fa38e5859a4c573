//! What a picture of a graph shows, whichever language draws it.

use super::{Edge, Graph, Node, ReactionNode, ReactorNode, Relation};
use crate::Priority;
use std::collections::BTreeMap;

pub(super) struct Diagram {
    pub(super) caption: String,
    pub(super) frames: Vec<Frame>,
    /// Those outside all frames.
    pub(super) shapes: Vec<Shape>,
    pub(super) arrows: Vec<Arrow>,
}

/// A reactor.
pub(super) struct Frame {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) shapes: Vec<Shape>,
}

pub(super) struct Shape {
    /// Made up here, so that no name is ever taken for a keyword.
    pub(super) id: String,
    pub(super) kind: Kind,
    pub(super) lines: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Reaction,
    Message,
    /// A topic, a file, or whatever else a word has added.
    Other,
}

pub(super) struct Arrow {
    pub(super) from: String,
    pub(super) to: String,
    pub(super) is_co_message: bool,
    pub(super) is_optional: bool,
}

impl Diagram {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut numbers = graph.numbered_nodes();
        // One `startup` with arrows to half the plant would hide the flow of messages.
        numbers.retain(|node, _| node.kind != Node::EVENT);
        let mut diagram = Self {
            caption: graph.figures().to_string(),
            frames: Vec::new(),
            shapes: numbers
                .iter()
                .map(|(node, number)| Shape::of(node, *number))
                .collect(),
            arrows: Vec::new(),
        };
        for reactor in &graph.reactors {
            diagram.add_reactor(reactor, &numbers);
        }
        diagram
    }

    fn add_reactor(&mut self, reactor: &ReactorNode, numbers: &BTreeMap<&Node, usize>) {
        let reactions = reactor.reactions.iter();
        let parts = reactions.map(|reaction| (label(reactor, reaction), &reaction.edges));
        let mut parts: Vec<_> = parts.collect();
        if !reactor.edges.is_empty() || parts.is_empty() {
            parts.push((vec!["the reactor itself".to_owned()], &reactor.edges));
        }

        let mut frame = Frame {
            id: format!("r{}", self.frames.len()),
            title: reactor.name.clone(),
            shapes: Vec::new(),
        };
        for (mut lines, edges) in parts {
            let id = format!("{}_{}", frame.id, frame.shapes.len());
            for edge in edges {
                match numbers.get(&edge.node) {
                    Some(&number) => self.arrows.push(Arrow::of(edge, &id, number)),
                    None => lines.push(edge.node.name.clone()),
                }
            }
            let kind = Kind::Reaction;
            frame.shapes.push(Shape { id, kind, lines });
        }
        self.frames.push(frame);
    }
}

fn label(reactor: &ReactorNode, reaction: &ReactionNode) -> Vec<String> {
    let own = reaction.name.strip_prefix(&format!("{}::", reactor.name));
    let mut lines = vec![own.unwrap_or(&reaction.name).to_owned()];
    if reaction.priority != Priority::Normal {
        lines.push(format!("{:?} priority", reaction.priority).to_lowercase());
    }
    lines
}

pub(super) fn node_id(number: usize) -> String {
    format!("n{number}")
}

impl Shape {
    fn of(node: &Node, number: usize) -> Self {
        let (kind, lines) = match node.kind {
            Node::MESSAGE => (Kind::Message, vec![node.name.clone()]),
            kind => (Kind::Other, vec![kind.to_owned(), node.name.clone()]),
        };
        let id = node_id(number);
        Self { id, kind, lines }
    }
}

impl Arrow {
    fn of(edge: &Edge, reaction: &str, node: usize) -> Self {
        let (from, to) = match edge.relation {
            Relation::Emit => (reaction.to_owned(), node_id(node)),
            Relation::Trigger | Relation::CoMessage => (node_id(node), reaction.to_owned()),
        };
        Self {
            from,
            to,
            is_co_message: edge.relation == Relation::CoMessage,
            is_optional: edge.optional,
        }
    }
}
