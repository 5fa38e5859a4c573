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
mod msgpack;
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
mod wiretap;

pub use self::transforms::{TransformError, Transforms};
pub use bridge::Bridge;
pub use counters::{Direction, TopicCounters, TopicCounts};
pub use error::ArgumentError;
pub use mirror::Conversion;
pub use names::RosArgs;
pub use qos::Qos;
pub use services::{Call, CallError, Reply, Request, Response, Serves};
pub use topic::Topic;
#[cfg(feature = "zenoh")]
pub use transport::ZenohSettings;
pub use transport::{MemoryBus, Transport};

use error::Error;

/// What `nuclear_ros_record` needs of this crate. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::wiretap::{Line, Listener, Wiretap};

    pub mod msgpack {
        pub use crate::msgpack::{decode, encode};
    }
}
