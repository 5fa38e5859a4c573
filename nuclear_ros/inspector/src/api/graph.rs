//! The graph, and the panels that suit it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use nuclear_ros_core::graph::{Edge, ReactionNode, ReactorNode, Relation};
use serde_json::{Value, json};

use super::Site;
use crate::Panel;
use crate::watch::MessageId;

pub(crate) async fn answer(site: State<Arc<Site>>) -> Json<Value> {
    site.lookout.look(|watch| {
        let suits = |panel: &Panel| panel.needs.iter().all(|it| watch.inboxes.of(it).is_some());
        let panels = site.panels.iter().enumerate().filter(|(_, it)| suits(it));
        Json(json!({
            "reactors": Value::from_iter(watch.graph.reactors.iter().map(reactor)),
            "panels": Value::from_iter(panels.map(panel)),
        }))
    })
}

fn reactor(reactor: &ReactorNode) -> Value {
    json!({
        "name": reactor.name,
        "reactions": Value::from_iter(reactor.reactions.iter().map(reaction)),
        "edges": Value::from_iter(reactor.edges.iter().map(edge)),
    })
}

fn reaction(reaction: &ReactionNode) -> Value {
    json!({
        "name": reaction.name,
        "priority": format!("{:?}", reaction.priority).to_lowercase(),
        "pool": reaction.pool,
        "edges": Value::from_iter(reaction.edges.iter().map(edge)),
    })
}

fn edge(edge: &Edge) -> Value {
    json!({
        "relation": match edge.relation {
            Relation::Trigger => "trigger",
            Relation::Emit => "emit",
            _ => "co_message",
        },
        "kind": edge.node.kind(),
        "name": edge.node.name(),
        "message": MessageId::of(&edge.node),
    })
}

fn panel((id, panel): (usize, &Panel)) -> Value {
    let mut styles = Vec::from_iter(panel.files.keys().filter(|name| name.ends_with(".css")));
    styles.sort();
    json!({ "id": id, "title": panel.title, "styles": styles })
}
