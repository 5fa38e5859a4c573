//! Rates, latencies and drops over the last few seconds.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use nuclear_ros_core::DropReason;
use nuclear_ros_core::statistics::{Histogram, ReactionStatistics};
use serde_json::{Value, json};

use super::Site;
use crate::watch::Reading;

pub(crate) async fn answer(site: State<Arc<Site>>) -> Json<Value> {
    Json(site.lookout.look(|watch| watch.window(compare)))
}

/// How long lies between two readings, in seconds.
struct Window {
    on_the_clock: f64,
    real: f64,
}

impl Window {
    fn rate(&self, count: u64) -> Option<f64> {
        (self.on_the_clock > 0.0).then(|| count as f64 / self.on_the_clock)
    }
}

fn compare(before: &Reading, now: &Reading) -> Value {
    let window = Window {
        on_the_clock: (now.time - before.time).as_secs_f64(),
        real: (now.real_time - before.real_time).as_secs_f64(),
    };
    // Reactions come and go, and several may share a name.
    let mut earlier = HashMap::<_, Vec<_>>::new();
    for reaction in before.reactions.iter().rev() {
        earlier.entry(&reaction.name).or_default().push(reaction);
    }
    let reactions = now.reactions.iter().map(|now| {
        let before = earlier.get_mut(&now.name).and_then(Vec::pop);
        reaction(before, now, &window)
    });
    let messages = now.messages.iter().map(|(id, count)| {
        let added = count - before.messages.get(id).unwrap_or(&0);
        json!({ "id": id, "rate": window.rate(added) })
    });
    json!({
        "reactions": Value::from_iter(reactions),
        "messages": Value::from_iter(messages),
    })
}

fn reaction(
    before: Option<&ReactionStatistics>,
    now: &ReactionStatistics,
    window: &Window,
) -> Value {
    let (waiting, running) = match before {
        Some(it) => (
            now.waiting.since(&it.waiting),
            now.running.since(&it.running),
        ),
        None => (now.waiting.clone(), now.running.clone()),
    };
    let drops = now.drops.iter().map(|(reason, count)| {
        let earlier = before.and_then(|it| it.drops.iter().find(|(other, _)| other == reason));
        let recent = count.saturating_sub(earlier.map_or(0, |(_, count)| *count));
        // An export that nobody subscribes to is disabled, and a provider that is not in use refuses.
        let is_routine = matches!(reason, DropReason::Disabled | DropReason::Refused(_));
        json!({
            "reason": reason.to_string(),
            "count": count,
            "troubling": recent > 0 && !is_routine,
        })
    });
    let runs = running.count();
    json!({
        "name": now.name,
        "rate": window.rate(runs),
        "load": running.mean().as_secs_f64() * runs as f64 / window.real.max(f64::EPSILON),
        // One that seldom runs keeps the figures of when it did.
        "waiting": latency(if runs > 0 { &waiting } else { &now.waiting }),
        "running": latency(if runs > 0 { &running } else { &now.running }),
        "drops": Value::from_iter(drops),
        "failures": now.failures,
        "missedDeadlines": now.missed_deadlines,
    })
}

fn latency(histogram: &Histogram) -> Option<Value> {
    let quantile = |fraction| histogram.quantile(fraction).as_secs_f64();
    (histogram.count() > 0).then(|| json!({ "median": quantile(0.5), "p99": quantile(0.99) }))
}
