//! The description of a bag that rosbag2 keeps in the file.
//!
//! The keys are those of version 9 in `rosbag2_storage/yaml.hpp` of <https://github.com/ros2/rosbag2>.

use std::sync::Arc;

use serde_json::Value;

use super::channel::Channel;
use crate::format::{CDR, key};

/// A channel that is in the file.
pub(super) struct Topic {
    pub(super) id: u16,
    pub(super) channel: Arc<Channel>,
    pub(super) messages: u64,
}

pub(super) fn metadata(file_name: &str, topics: &[Topic], (first, last): (u64, u64)) -> String {
    // A string of JSON is also one of YAML.
    let path = Value::from(file_name);
    let (duration, count) = (
        last - first,
        topics.iter().map(|it| it.messages).sum::<u64>(),
    );
    let topics = String::from_iter(topics.iter().map(topic));
    format!(
        "\
version: 9
storage_identifier: mcap
duration:
  nanoseconds: {duration}
starting_time:
  nanoseconds_since_epoch: {first}
message_count: {count}
topics_with_message_count:{topics}
compression_format: \"\"
compression_mode: \"\"
relative_file_paths:
  - {path}
files:
  - path: {path}
    starting_time:
      nanoseconds_since_epoch: {first}
    duration:
      nanoseconds: {duration}
    message_count: {count}
custom_data: ~
ros_distro: {}",
        Value::from(std::env::var("ROS_DISTRO").unwrap_or_default()),
    )
}

fn topic(topic: &Topic) -> String {
    let channel = &topic.channel;
    format!(
        "
  - topic_metadata:
      name: {}
      type: {}
      serialization_format: {CDR}
      offered_qos_profiles:
        {}
      type_description_hash: {}
    message_count: {}",
        Value::from(&*channel.topic),
        channel.ros_type.name(),
        channel.metadata[key::QOS].replace('\n', "\n        "),
        channel.ros_type.hash(),
        topic.messages,
    )
}
