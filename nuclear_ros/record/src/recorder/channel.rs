//! One stream of messages in the file.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use nuclear_ros_bridge::__private::{Line, Wiretap};
use nuclear_ros_bridge::Direction;
use nuclear_ros_core::{PlantHandle, Source};
use nuclear_ros_interfaces::msg::std_msgs;
use nuclear_ros_interfaces::{RosMessage, RosType};

use crate::format::{self, Envelope, Event, Table, key};
use crate::track::Form;

pub(super) struct Channel {
    pub(super) topic: String,
    pub(super) ros_type: &'static RosType,
    pub(super) metadata: Table,
    /// Lost messages take a number too, so that a reader sees the gap.
    sequence: AtomicU32,
}

impl Channel {
    pub(super) fn of_events() -> Arc<Self> {
        Arc::new(Self::new(Event::TOPIC, std_msgs::String::ROS_TYPE))
    }

    pub(super) fn of_line(line: &Line) -> Arc<Self> {
        let mut channel = Self::new(line.topic(), line.ros_type());
        channel.set(key::QOS, line.qos_yaml());
        let direction = match line.direction() {
            Direction::Export => key::EXPORT,
            Direction::Import => key::IMPORT,
        };
        channel.set(direction, line.declared().unwrap_or(line.topic()));
        if let (Direction::Import, Some(own)) = (line.direction(), line.key()) {
            channel.set(key::IMPORT_KEY, own);
        }
        Arc::new(channel)
    }

    pub(super) fn of_track(
        name: &str,
        form: Form,
        source: Source,
        plant: &PlantHandle,
    ) -> Arc<Self> {
        let mut channel = match form {
            Form::Ros(ros_type) => Self::new(&Wiretap::resolve(plant, name), ros_type),
            Form::Enveloped(layout) => {
                let topic = format::topic_of(name, source.name());
                let mut channel = Self::new(&topic, Envelope::ROS_TYPE);
                channel.set(key::ENCODING, layout.encoding);
                channel.set(key::VERSION, layout.version.to_string());
                channel
            }
        };
        channel.set(key::TRACK, name);
        if let Some(source) = source.name() {
            channel.set(key::SOURCE, source);
        }
        Arc::new(channel)
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (&self.topic, &self.metadata) == (&other.topic, &other.metadata)
    }

    pub(super) fn next_sequence(&self) -> u32 {
        self.sequence.fetch_add(1, Relaxed)
    }

    /// With no QoS on offer, rosbag2 plays a topic with ROS's default.
    fn new(topic: &str, ros_type: &'static RosType) -> Self {
        let mut channel = Self {
            topic: topic.to_owned(),
            ros_type,
            metadata: Table::new(),
            sequence: AtomicU32::new(0),
        };
        channel.set(key::QOS, "[]");
        channel.set(key::TYPE_HASH, ros_type.hash());
        channel
    }

    fn set(&mut self, key: &str, value: impl Into<String>) {
        self.metadata.insert(key.to_owned(), value.into());
    }
}
