//! Mirrors the messages of a power plant to and from ROS 2 topics.

#![allow(dead_code, reason = "no reactor uses the transports yet")]

mod error;
mod names;
mod qos;
mod transport;

pub use error::Error;
pub use names::RosArgs;
pub use qos::Qos;
pub use transport::{MemoryBus, Transport};
