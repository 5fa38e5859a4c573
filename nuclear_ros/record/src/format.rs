//! What a recording adds to rosbag2's use of MCAP. docs/recording.md describes it.
//!
//! Files outlive releases. Nothing here may change its meaning without a new [`VERSION`].

use std::collections::BTreeMap;

use nuclear_ros_core::{BoxError, Source, Time};
use nuclear_ros_interfaces::RosMessage;
use nuclear_ros_interfaces::msg::std_msgs;
use serde::{Deserialize, Serialize};

use crate::text::printable;

pub(crate) const VERSION: u32 = 1;

/// The contents of a metadata record, and a channel's metadata.
pub(crate) type Table = BTreeMap<String, String>;

/// The names of metadata records.
pub(crate) mod record {
    pub(crate) const RUN: &str = "nuclear_ros";
    pub(crate) const NOTES: &str = "nuclear_ros.notes";
    pub(crate) const SETTINGS: &str = "nuclear_ros.settings";
    pub(crate) const END: &str = "nuclear_ros.end";
}

/// The keys of those records, and of channels' metadata.
pub(crate) mod key {
    pub(crate) const FORMAT: &str = "format";
    pub(crate) const DURATION: &str = "duration_ns";
    pub(crate) const LOST: &str = "lost";

    pub(crate) const QOS: &str = "offered_qos_profiles";
    pub(crate) const TYPE_HASH: &str = "topic_type_hash";
    pub(crate) const EXPORT: &str = "nuclear_ros.export";
    pub(crate) const IMPORT: &str = "nuclear_ros.import";
    pub(crate) const IMPORT_KEY: &str = "nuclear_ros.import_key";
    pub(crate) const TRACK: &str = "nuclear_ros.track";
    pub(crate) const SOURCE: &str = "nuclear_ros.source";
    pub(crate) const ENCODING: &str = "nuclear_ros.encoding";
    pub(crate) const VERSION: &str = "nuclear_ros.version";
}

/// Refuses a recording of a later format. `run` is its record [`RUN`](record::RUN).
pub(crate) fn check_recording(run: &Table) -> Result<(), String> {
    check_version(run.get(key::FORMAT), VERSION)
}

/// Refuses a file whose format is not from 1 to `latest`.
pub(crate) fn check_version(found: Option<&String>, latest: u32) -> Result<(), String> {
    let found = found.map_or("unknown", String::as_str);
    match found.parse::<u32>() {
        Ok(version) if (1..=latest).contains(&version) => Ok(()),
        _ => Err(format!(
            "its format is {}, and this release reads format {latest}: use a newer one",
            printable(found)
        )),
    }
}

/// The source that a file names. Names are never freed, so serde's way is taken, which limits them.
pub(crate) fn source(name: &str) -> Result<Source, String> {
    Source::deserialize(serde_json::Value::from(name)).map_err(|error| error.to_string())
}

pub(crate) const CDR: &str = "cdr";

/// What carries the bytes of a type that ROS does not know. rosbag2 refuses a file whose channels
/// differ in their encoding, so even those must be CDR.
pub(crate) type Envelope = std_msgs::UInt8MultiArray;

/// The topic of a type that has none in ROS. It is a valid ROS name, whatever the type's is.
pub(crate) fn topic_of(name: &str, source: Option<&str>) -> String {
    let tokens = source
        .into_iter()
        .chain([name])
        .flat_map(|name| name.split('/'));
    let mut topic = "/nuclear_ros/messages".to_owned();
    for token in tokens {
        let words = token.split(|letter: char| !letter.is_ascii_alphanumeric());
        let token = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        let is_valid = token.starts_with(|first: char| first.is_ascii_alphabetic());
        topic.extend([if is_valid { "/" } else { "/_" }, &token]);
    }
    topic
}

/// Something that happened to the plant as a whole.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Event {
    /// What comes before this was emitted while the plant started.
    Started,
    Stopping,
    /// The time of day was `from_ns`, and was set to the event's own time.
    Jump {
        from_ns: i64,
    },
    /// The new values, as YAML.
    Settings {
        values: Table,
    },
    /// One that a later release knows, and that can be done without.
    #[serde(other)]
    Unknown,
}

impl Event {
    pub(crate) const TOPIC: &str = "/nuclear_ros/events";

    pub(crate) fn encode(&self) -> Vec<u8> {
        let data = serde_json::to_string(self).expect("its keys are strings");
        let mut payload = Vec::new();
        let encoded = std_msgs::String { data }.encode(&mut payload);
        encoded.expect("JSON holds no NUL");
        payload
    }

    pub(crate) fn decode(payload: &[u8]) -> Result<Self, BoxError> {
        let json = std_msgs::String::decode(payload)?.data;
        Ok(serde_json::from_str(&json)?)
    }
}

/// MCAP has no time before 1970.
pub(crate) fn to_log_time(time: Time) -> u64 {
    time.as_nanos().try_into().unwrap_or(0)
}

pub(crate) fn from_log_time(nanos: u64) -> Time {
    Time::from_nanos(nanos.try_into().unwrap_or(i64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_and_source_give_a_valid_topic() {
        let topic = topic_of("robot/Tagged<Left, [u8; 3]>", Some("3d camera"));
        assert_eq!(
            topic,
            "/nuclear_ros/messages/_3d_camera/robot/Tagged_Left_u8_3"
        );
    }
}
