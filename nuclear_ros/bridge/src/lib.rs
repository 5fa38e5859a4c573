//! Mirrors the messages of a power plant to and from ROS 2 topics, so that the process looks like
//! one ROS node. Start at [`Bridge`].

// From the top down: `bridge` is the reactor, `mirror` binds a reaction for each export and import,
// `names` resolves their topics, and `transport` carries their bytes.
mod backlog;
mod bridge;
mod counters;
mod error;
mod host;
mod mirror;
#[doc(hidden)] // Shared with `nuclear_ros_record`.
pub mod msgpack;
mod names;
pub mod network;
mod node;
mod parameters;
mod qos;
mod services;
mod topic;
mod transforms;
mod transport;
mod type_description;
#[doc(hidden)] // Shared with `nuclear_ros_record`.
pub mod wiretap;

pub use self::transforms::{TransformError, Transforms};
pub use bridge::Bridge;
pub use counters::{Counters, Direction, TopicCounts};
pub use error::Error;
pub use mirror::Conversion;
pub use names::RosArgs;
pub use qos::Qos;
pub use services::{Call, CallError, Reply, Request, Response, Serves};
pub use topic::Topic;
#[cfg(feature = "zenoh")]
pub use transport::ZenohSettings;
pub use transport::{MemoryBus, Transport};
