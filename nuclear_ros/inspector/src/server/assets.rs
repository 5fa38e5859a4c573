//! The files of the page and of its panels, all of which are in the binary.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::api::Site;

macro_rules! page {
    ($($name:literal,)*) => {
        &[$(($name, include_bytes!(concat!("../../page/", $name))),)*]
    };
}

static PAGE: &[(&str, &[u8])] = page![
    "index.html",
    "icon.svg",
    "theme.css",
    "page.css",
    "views.css",
    "main.js",
    "connection.js",
    "dom.js",
    "format.js",
    "header.js",
    "plant.js",
    "graph/details.js",
    "graph/drawing.js",
    "graph/layout.js",
    "graph/links.js",
    "graph/view.js",
    "graph/viewport.js",
    "messages/chart.js",
    "messages/tree.js",
    "messages/view.js",
    "views/director.js",
    "views/log.js",
    "views/overview.js",
    "views/reactions.js",
];

pub(super) async fn of_page(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let file = PAGE.iter().find(|(known, _)| *known == name);
    serve(name, file.map(|(_, contents)| *contents))
}

pub(super) async fn of_panel(
    site: State<Arc<Site>>,
    Path((panel, name)): Path<(usize, String)>,
) -> Response {
    let file = site.panels.get(panel).and_then(|it| it.files.get(&name));
    serve(&name, file.copied())
}

fn serve(name: &str, contents: Option<&'static [u8]>) -> Response {
    match contents {
        Some(contents) => ([(header::CONTENT_TYPE, media_type(name))], contents).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such file.").into_response(),
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("xml" | "urdf") => "application/xml",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("jpg" | "jpeg") => "image/jpeg",
        _ => "application/octet-stream",
    }
}
