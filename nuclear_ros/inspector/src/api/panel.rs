//! A panel's feed.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;

use super::{Refusal, Site, failure, unknown};
use crate::Messages;

pub(crate) async fn answer(
    site: State<Arc<Site>>,
    Path((panel, name)): Path<(usize, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let feed = site.panels.get(panel).and_then(|it| it.feeds.get(&name));
    let feed = feed.ok_or_else(|| unknown("feed"))?.clone();
    let messages = Messages {
        inboxes: site.lookout.look(|watch| watch.inboxes.clone()),
        now: site.plant.clock().now(),
    };
    let what = format!("The feed {name}");
    let body = site.work(&what, move || (feed.answer)(&messages)).await?;
    let body = body.map_err(|cause| failure(format!("{what} cannot be JSON: {cause}.")))?;
    Ok(([(header::CONTENT_TYPE, feed.media_type)], body))
}
