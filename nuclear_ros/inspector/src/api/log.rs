//! The lines of the log that the page has not seen, or `null` if the program has no `Logger`.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Site, seconds_since_epoch};

#[derive(Deserialize)]
pub(crate) struct Question {
    #[serde(default)]
    after: u64,
}

pub(crate) async fn answer(site: State<Arc<Site>>, question: Query<Question>) -> Json<Value> {
    let Some(journal) = &site.journal else {
        return Json(Value::Null);
    };
    let lines = journal.after(question.after).into_iter();
    let lines = lines.map(|(number, line)| {
        json!({
            "number": number,
            "time": seconds_since_epoch(line.time),
            "level": line.level.to_string().to_lowercase(),
            "author": line.author(),
            "message": line.message,
        })
    });
    Json(lines.collect())
}
