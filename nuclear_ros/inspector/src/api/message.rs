//! The newest message of a type, and the recent values of the fields on a chart.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, Query, State};
use nuclear_ros_core::Time;
use serde::Serialize;

use super::{Refusal, Site, unknown};
use crate::value::Value;
use crate::watch::{Heard, Inbox, MessageId};

/// How long one answer may spend on a chart. Older messages are then left out of it.
const CHART_TIME: Duration = Duration::from_millis(30);

#[derive(Default)]
struct Question {
    /// Empty for no source in particular. Without one, the first is chosen.
    source: Option<String>,
    /// The paths of the fields on the chart.
    fields: Vec<String>,
    /// The number of the last message that the chart has.
    after: u64,
}

#[derive(Serialize)]
pub(crate) struct Answer {
    sources: BTreeSet<&'static str>,
    newest: Option<Newest>,
    /// Oldest first.
    samples: Vec<Sample>,
}

#[derive(Serialize)]
struct Newest {
    number: u64,
    source: &'static str,
    age: f64,
    /// `None` if the type is not `Debug`.
    value: Option<Value>,
}

#[derive(Serialize)]
struct Sample {
    time: f64,
    values: Vec<Option<f64>>,
}

pub(crate) async fn answer(
    site: State<Arc<Site>>,
    Path(id): Path<MessageId>,
    Query(pairs): Query<Vec<(String, String)>>,
) -> Result<Json<Answer>, Refusal> {
    let inbox = site.lookout.look(|watch| watch.inboxes.get(id).cloned());
    let inbox = inbox.ok_or_else(|| unknown("message"))?;
    let clock = site.plant.clock().clone();
    let job = move || Json(Question::of(pairs).answer(&inbox, clock.timer_time()));
    site.work("The message's Debug", job).await
}

impl Question {
    fn of(pairs: Vec<(String, String)>) -> Self {
        let mut question = Self::default();
        for (key, value) in pairs {
            match &*key {
                "source" => question.source = Some(value),
                "field" => question.fields.push(value),
                "after" => question.after = value.parse().unwrap_or(0),
                _ => {}
            }
        }
        question
    }

    fn answer(&self, inbox: &Inbox, now: Time) -> Answer {
        let started = Instant::now();
        let heard = inbox.read();
        let sources: BTreeSet<_> = heard.iter().map(source).collect();
        let chosen = self.source.as_deref().or(sources.first().copied());
        let mut heard = heard.iter().rev().filter(|it| Some(source(it)) == chosen);

        let mut samples = Vec::new();
        let newest = heard.next().map(|newest| {
            let value = read(newest);
            // Numbers begin again with each watch.
            let seen = Some(self.after).filter(|&seen| seen <= inbox.count());
            let is_new = |heard: &Heard| heard.number > seen.unwrap_or(0);
            if !self.fields.is_empty() && is_new(newest) {
                samples.push(self.sample(newest, value.as_ref()));
                let older = heard.take_while(|it| is_new(it) && started.elapsed() < CHART_TIME);
                samples.extend(older.map(|it| self.sample(it, read(it).as_ref())));
                samples.reverse();
            }
            Newest {
                number: newest.number,
                source: source(newest),
                age: (now - newest.time).as_secs_f64(),
                value,
            }
        });
        if !self.fields.is_empty() {
            inbox.keep_up_with(samples.len());
        }
        Answer {
            sources,
            newest,
            samples,
        }
    }

    fn sample(&self, heard: &Heard, value: Option<&Value>) -> Sample {
        let values = self.fields.iter().map(|path| value?.number_at(path));
        Sample {
            time: heard.time.as_secs_f64(),
            values: values.collect(),
        }
    }
}

fn source(heard: &Heard) -> &'static str {
    heard.message.source().name().unwrap_or_default()
}

fn read(heard: &Heard) -> Option<Value> {
    heard.message.as_debug().map(Value::of)
}
