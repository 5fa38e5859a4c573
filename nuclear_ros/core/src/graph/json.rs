//! Writes a graph as JSON. That takes a few lines, and spares the core a dependency on serde.

use super::diagram::node_id;
use super::{Edge, Figures, Graph, Node, ReactionNode, ReactorNode, Relation};
use std::fmt::{self, Formatter, Write};

enum Json {
    Literal(String),
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

pub(super) fn write(graph: &Graph, f: &mut Formatter<'_>) -> fmt::Result {
    let numbers = graph.numbered_nodes();
    let node = |(node, &number): (&&Node, &usize)| {
        Json::Object(vec![
            ("id", text(node_id(number))),
            ("kind", text(node.kind)),
            ("name", text(&node.name)),
        ])
    };
    let edge = |edge: &Edge| {
        let relation = match edge.relation {
            Relation::Trigger => "trigger",
            Relation::CoMessage => "co_message",
            Relation::Emit => "emit",
        };
        Json::Object(vec![
            ("relation", text(relation)),
            ("node", text(node_id(numbers[&edge.node]))),
            ("kind", text(edge.node.kind)),
            ("name", text(&edge.node.name)),
            ("optional", literal(edge.optional)),
        ])
    };
    let reaction = |reaction: &ReactionNode| {
        Json::Object(vec![
            ("name", text(&reaction.name)),
            (
                "priority",
                text(format!("{:?}", reaction.priority).to_lowercase()),
            ),
            ("pool", text(&reaction.pool)),
            ("edges", array(&reaction.edges, edge)),
        ])
    };
    let reactor = |reactor: &ReactorNode| {
        Json::Object(vec![
            ("name", text(&reactor.name)),
            ("reactions", array(&reactor.reactions, reaction)),
            ("edges", array(&reactor.edges, edge)),
            ("figures", figures(reactor.figures())),
        ])
    };
    let document = Json::Object(vec![
        ("reactors", array(&graph.reactors, reactor)),
        ("nodes", array(&numbers, node)),
        ("figures", figures(graph.figures())),
    ]);
    document.write(0, f)?;
    writeln!(f)
}

fn figures(figures: Figures) -> Json {
    Json::Object(vec![
        ("callbacks", literal(figures.callbacks)),
        (
            "publish_subscribe_callbacks",
            literal(figures.publish_subscribe_callbacks),
        ),
        (
            "publish_subscribe_caches",
            literal(figures.publish_subscribe_caches),
        ),
    ])
}

fn literal(value: impl ToString) -> Json {
    Json::Literal(value.to_string())
}

fn text(text: impl Into<String>) -> Json {
    Json::Text(text.into())
}

fn array<T>(items: impl IntoIterator<Item = T>, convert: impl Fn(T) -> Json) -> Json {
    Json::Array(items.into_iter().map(convert).collect())
}

impl Json {
    fn write(&self, indent: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (open, members, close): (_, Vec<_>, _) = match self {
            Self::Literal(literal) => return f.write_str(literal),
            Self::Text(text) => return quote(text, f),
            Self::Array(items) if items.is_empty() => return f.write_str("[]"),
            Self::Array(items) => ('[', items.iter().map(|item| (None, item)).collect(), ']'),
            Self::Object(members) => (
                '{',
                members
                    .iter()
                    .map(|(key, value)| (Some(key), value))
                    .collect(),
                '}',
            ),
        };
        f.write_char(open)?;
        let inner = indent + 2;
        for (index, (key, value)) in members.into_iter().enumerate() {
            write!(f, "{}\n{:inner$}", if index == 0 { "" } else { "," }, "")?;
            if let Some(key) = key {
                write!(f, "\"{key}\": ")?;
            }
            value.write(inner, f)?;
        }
        write!(f, "\n{:indent$}{close}", "")
    }
}

/// `<` is escaped too, so that the text can stand inside a page's `<script>`.
fn quote(text: &str, f: &mut Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(f, "\\{character}")?,
            ..' ' | '<' => write!(f, "\\u{:04x}", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}
