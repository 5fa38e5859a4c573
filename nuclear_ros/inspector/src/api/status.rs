//! What the page's header shows, and whether anything else has to be read again.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use super::{Site, seconds_since_epoch};

pub(crate) async fn answer(site: State<Arc<Site>>) -> Json<Value> {
    let revision = site.lookout.look(|watch| {
        watch.refresh();
        watch.revision
    });
    let clock = site.plant.clock();
    Json(json!({
        "title": site.title,
        "started": seconds_since_epoch(site.started),
        "revision": revision,
        "time": clock.timer_time().as_secs_f64(),
        "virtual": clock.is_simulated(),
        "stopping": site.plant.is_stopping(),
    }))
}
