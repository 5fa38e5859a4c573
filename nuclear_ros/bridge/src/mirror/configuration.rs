//! The mirrors' settings, as a file and as parameters see them.

use std::collections::BTreeMap;
use std::time::Duration;

use nuclear_ros_config::non_negative;
use nuclear_ros_core::Priority;
use serde::{Deserialize, Serialize};

use crate::{Direction, Qos, Topic};

/// The whole file. Each mirror has a [key](key_for).
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct File {
    exports: BTreeMap<String, Section>,
    imports: BTreeMap<String, Section>,
}

/// It has defaults only so that a misspelt mirror is blamed for its key, not for what it lacks.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Section {
    enabled: bool,
    topic: String,
    /// In hertz. Zero means no limit, since a ROS parameter cannot be null.
    #[serde(deserialize_with = "non_negative")]
    max_rate: f64,
    priority: Urgency,
    qos: Policies,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Urgency {
    /// In the bridge's own pool.
    #[default]
    Bridge,
    Idle,
    Low,
    Normal,
    High,
    Realtime,
}

/// Times are in seconds, and zero means none, as in ROS.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Policies {
    reliable: bool,
    latched: bool,
    depth: usize,
    keep_all: bool,
    #[serde(deserialize_with = "non_negative")]
    deadline: f64,
    #[serde(deserialize_with = "non_negative")]
    lifespan: f64,
    #[serde(deserialize_with = "non_negative")]
    lease: f64,
    manual_liveliness: bool,
}

impl File {
    pub(super) fn sections(&self, direction: Direction) -> &BTreeMap<String, Section> {
        match direction {
            Direction::Export => &self.exports,
            Direction::Import => &self.imports,
        }
    }

    /// The YAML of mirrors as the program declared them, whose names must be valid.
    pub(super) fn defaults<'a>(
        mirrors: impl Iterator<Item = (Direction, &'a str, &'a Topic)> + Clone,
    ) -> String {
        let mut yaml = String::new();
        for wanted in [Direction::Export, Direction::Import] {
            yaml += &format!("{wanted}s:\n");
            for (_, key, topic) in mirrors.clone().filter(|mirror| mirror.0 == wanted) {
                yaml += &format!("  {key:?}: {}\n", section_yaml(topic));
            }
        }
        yaml
    }
}

fn section_yaml(topic: &Topic) -> String {
    let Topic {
        name,
        qos,
        enabled,
        max_rate,
        ..
    } = topic;
    let Qos {
        reliable,
        latched,
        depth,
        keep_all,
        manual_liveliness,
        ..
    } = qos;
    let [deadline, lifespan, lease] =
        [qos.deadline, qos.lifespan, qos.lease].map(|time| time.unwrap_or_default().as_secs_f64());
    let priority = topic.priority.map_or("bridge".to_owned(), |priority| {
        format!("{priority:?}").to_lowercase()
    });
    format!(
        "{{enabled: {enabled}, topic: {name:?}, max_rate: {max_rate:?}, priority: {priority}, \
         qos: {{reliable: {reliable}, latched: {latched}, depth: {depth}, keep_all: {keep_all}, \
         deadline: {deadline:?}, lifespan: {lifespan:?}, lease: {lease:?}, \
         manual_liveliness: {manual_liveliness}}}}}"
    )
}

impl Section {
    /// The declared topic, with these settings.
    pub(super) fn applied_to(&self, declared: &Topic) -> Topic {
        let policies = &self.qos;
        let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let qos = Qos {
            reliable: policies.reliable,
            latched: policies.latched,
            keep_all: policies.keep_all,
            manual_liveliness: policies.manual_liveliness,
            ..Qos::reliable(policies.depth)
        };
        Topic {
            name: self.topic.clone(),
            qos: (qos.deadline(time(policies.deadline)))
                .lifespan(time(policies.lifespan))
                .lease(time(policies.lease)),
            priority: match self.priority {
                Urgency::Bridge => None,
                Urgency::Idle => Some(Priority::Idle),
                Urgency::Low => Some(Priority::Low),
                Urgency::Normal => Some(Priority::Normal),
                Urgency::High => Some(Priority::High),
                Urgency::Realtime => Some(Priority::Realtime),
            },
            enabled: self.enabled,
            max_rate: self.max_rate,
            source: declared.source,
        }
    }
}

/// A mirror's key, which is fit for a parameter's name: the words of its declared topic, joined by
/// underscores, and numbered if that is taken.
pub(super) fn key_for(topic: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words = topic
        .split(['/', '~', '{', '}'])
        .filter(|word| !word.is_empty());
    let plain = Vec::from_iter(words).join("_");
    let plain = if plain.is_empty() { "node" } else { &plain };
    let (mut key, mut number) = (plain.to_owned(), 1);
    while is_taken(&key) {
        number += 1;
        key = format!("{plain}_{number}");
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_the_words_of_the_topic_and_is_unique() {
        let topics = [
            "camera/image_raw",
            "/tf",
            "~/status",
            "{node}/odom",
            "~",
            "balls",
        ];
        let keys = topics.map(|topic| key_for(topic, |key| ["balls", "balls_2"].contains(&key)));
        assert_eq!(
            keys,
            [
                "camera_image_raw",
                "tf",
                "status",
                "node_odom",
                "node",
                "balls_3"
            ]
        );
    }
}
