//! Which path gives what.

use std::net::IpAddr;
use std::sync::Arc;

use axum::routing::get;
use axum::{Router, middleware};

use super::assets;
use super::guard::{Hosts, guard};
use crate::api::{Site, director, graph, log, message, panel, statistics, status};

pub(super) fn router(site: Arc<Site>, listening_on: IpAddr) -> Router {
    let hosts = Arc::new(Hosts::of(listening_on));
    Router::new()
        .route("/api/status", get(status::answer))
        .route("/api/graph", get(graph::answer))
        .route("/api/statistics", get(statistics::answer))
        .route("/api/messages/{id}", get(message::answer))
        .route("/api/director", get(director::answer))
        .route("/api/log", get(log::answer))
        .route("/api/panels/{panel}/{feed}", get(panel::answer))
        .route("/panels/{panel}/{*file}", get(assets::of_panel))
        .fallback(assets::of_page)
        .layer(middleware::from_fn_with_state(hosts, guard))
        .with_state(site)
}
