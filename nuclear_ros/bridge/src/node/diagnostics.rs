//! Publishes each reaction's and each mirror's figures on `/diagnostics`.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use nuclear_ros_core::graph::{Node, Relation};
use nuclear_ros_core::statistics::{Histogram, Measuring, ReactionStatistics};
use nuclear_ros_core::{BoxError, DropReason, PlantHandle, Priority, Reactions, Time};
use nuclear_ros_interfaces::msg::diagnostic_msgs::{DiagnosticArray, DiagnosticStatus, KeyValue};
use parking_lot::Mutex;

use super::{Outlet, optional};
use crate::host::Host;
use crate::mirror::POOL;
use crate::{Bridge, Qos, TopicCounters, TopicCounts};

const TOPIC: &str = "/diagnostics";

/// As in diagnostic_updater.
const PERIOD: Duration = Duration::from_secs(1);
const QOS: Qos = Qos::reliable(1);

impl Bridge {
    /// Publishes each reaction's rate, latency and drops, and each mirror's
    /// [counts](Self::counters), on `/diagnostics` once a second. Tasks are measured only while
    /// someone subscribes.
    pub fn diagnostics(mut self) -> Self {
        self.built_in.diagnostics = true;
        self
    }
}

pub(super) fn install(
    host: &Arc<Host>,
    counters: &TopicCounters,
    reactions: &mut Reactions<Bridge>,
) -> Result<(), BoxError> {
    let reporter = Arc::new(Reporter {
        plant: reactions.plant().clone(),
        counters: counters.clone(),
        node: host.name.to_string(),
        watch: Mutex::new(None),
    });
    // The reaction must exist before the publisher, which switches it on.
    let outlet = Arc::new(OnceLock::<Outlet>::new());
    let publish = {
        let (reporter, outlet) = (reporter.clone(), outlet.clone());
        move |_: &Bridge| match (reporter.report(), outlet.get()) {
            (Some(report), Some(outlet)) => outlet.send(&report),
            _ => Ok(()),
        }
    };
    let topic = Node::new("topic", &host.args.topic_name(&host.name, TOPIC)?);
    let binding = reactions.on(publish).named("diagnostics").every(PERIOD);
    let reaction = (binding.priority(Priority::Low).pool(POOL).disabled())
        .declare(|declaration| declaration.edge(Relation::Emit, topic))
        .handle();
    let on_demand = Box::new(move |wanted| {
        reporter.set_watched(wanted);
        reaction.set_enabled(wanted);
    });
    if let Some(opened) = optional(TOPIC, host.outlet::<DiagnosticArray>(TOPIC, QOS, on_demand))? {
        outlet.get_or_init(|| opened);
    }
    Ok(())
}

struct Reporter {
    plant: PlantHandle,
    counters: TopicCounters,
    node: String,
    /// While someone subscribes.
    watch: Mutex<Option<Watch>>,
}

struct Watch {
    _measuring: Measuring,
    previous: Reading,
}

struct Reading {
    at: Time,
    reactions: Vec<ReactionStatistics>,
    topics: Vec<TopicCounts>,
}

impl Reporter {
    fn set_watched(&self, watched: bool) {
        let mut watch = self.watch.lock();
        *watch = watched.then(|| Watch {
            previous: self.read(),
            _measuring: self.plant.measure(),
        });
    }

    fn read(&self) -> Reading {
        Reading {
            at: self.plant.clock().timer_time(),
            reactions: self.plant.statistics(),
            topics: self.counters.read(),
        }
    }

    fn report(&self) -> Option<DiagnosticArray> {
        let mut watch = self.watch.lock();
        let now = &mut watch.as_mut()?.previous;
        let before = std::mem::replace(now, self.read());
        let window = now.at - before.at;

        // Reactions come and go, and several may share a name.
        let mut earlier = HashMap::<_, Vec<_>>::new();
        for reaction in before.reactions.iter().rev() {
            earlier.entry(&reaction.name).or_default().push(reaction);
        }
        let reactions = now.reactions.iter().map(|reaction| {
            let before = earlier.get_mut(&reaction.name).and_then(Vec::pop);
            of_reaction(reaction, before, window)
        });
        let topics = now.topics.iter().enumerate();
        let topics = topics.map(|(index, topic)| of_topic(topic, before.topics.get(index)));

        let mut report = DiagnosticArray::default();
        report.header.stamp = self.plant.clock().now().into();
        report.status = Vec::from_iter(reactions.chain(topics));
        for status in &mut report.status {
            status.name = format!("{}: {}", &self.node[1..], status.name);
            status.hardware_id.clone_from(&self.node);
        }
        Some(report)
    }
}

fn of_reaction(
    now: &ReactionStatistics,
    before: Option<&ReactionStatistics>,
    window: Duration,
) -> DiagnosticStatus {
    let added = |of: fn(&ReactionStatistics) -> &Histogram| {
        before.map_or_else(|| of(now).clone(), |before| of(now).since(of(before)))
    };
    let (waiting, running) = (added(|it| &it.waiting), added(|it| &it.running));
    let rate = match window.is_zero() {
        true => 0.0,
        false => running.count() as f64 / window.as_secs_f64(),
    };

    let mut values = vec![value("rate (Hz)", format_args!("{rate:.1}"))];
    for (name, histogram) in [("waiting", waiting), ("running", running)] {
        for (figure, fraction) in [("median", 0.5), ("p99", 0.99), ("max", 1.0)] {
            let millis = histogram.quantile(fraction).as_secs_f64() * 1e3;
            values.push(value(
                format!("{name} {figure} (ms)"),
                format!("{millis:.4}"),
            ));
        }
    }
    values.push(value("failures", now.failures));
    values.push(value("missed deadlines", now.missed_deadlines));
    let drops = now.drops.iter();
    values.extend(drops.map(|(reason, count)| value(format!("dropped: {reason}"), count)));

    let grew = |of: fn(&ReactionStatistics) -> u64| of(now) > before.map_or(0, of);
    let is_new = |drop: &&_| before.is_none_or(|before| !before.drops.contains(drop));
    let mut new_drops = now.drops.iter().filter(is_new).map(|(reason, _)| reason);
    let (level, message) = if grew(|it| it.failures) {
        (DiagnosticStatus::ERROR, "failing".to_owned())
    } else if grew(|it| it.missed_deadlines) {
        (DiagnosticStatus::WARN, "missing its deadline".to_owned())
    } else if let Some(reason) = new_drops.find(|reason| is_a_fault(reason)) {
        (DiagnosticStatus::WARN, format!("dropped: {reason}"))
    } else {
        (DiagnosticStatus::OK, format!("{rate:.1} Hz"))
    };
    status(now.name.clone(), level, message, values)
}

/// As opposed to what a word such as `single` asked for.
fn is_a_fault(reason: &DropReason) -> bool {
    use DropReason::{MissedTick, Missing, Panicked, QueueFull, Stale};
    matches!(
        reason,
        Missing(_) | Stale(_) | QueueFull(_) | MissedTick | Panicked
    )
}

fn of_topic(now: &TopicCounts, before: Option<&TopicCounts>) -> DiagnosticStatus {
    let grew = |of: fn(&TopicCounts) -> u64| of(now) > before.map_or(0, of);
    let (level, message) = if grew(|it| it.failed) {
        (DiagnosticStatus::ERROR, "failing")
    } else if grew(|it| it.dropped) || grew(|it| it.malformed) || grew(|it| it.lost) {
        (DiagnosticStatus::WARN, "losing messages")
    } else if grew(|it| it.mismatches) {
        (
            DiagnosticStatus::WARN,
            "another node's type or QoS does not fit",
        )
    } else {
        (DiagnosticStatus::OK, "ok")
    };
    let values = vec![
        value("total", now.total),
        value("dropped", now.dropped),
        value("malformed", now.malformed),
        value("failed", now.failed),
        value("lost", now.lost),
        value("throttled", now.throttled),
        value("mismatches", now.mismatches),
    ];
    let name = format!("{} {}", now.direction, now.topic);
    status(name, level, message.to_owned(), values)
}

fn status(name: String, level: u8, message: String, values: Vec<KeyValue>) -> DiagnosticStatus {
    DiagnosticStatus {
        level,
        name,
        message,
        values,
        ..DiagnosticStatus::default()
    }
}

fn value(key: impl Into<String>, value: impl ToString) -> KeyValue {
    let (key, value) = (key.into(), value.to_string());
    KeyValue { key, value }
}
