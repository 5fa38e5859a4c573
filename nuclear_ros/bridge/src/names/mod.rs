//! ROS names, and the command-line arguments that change them.
//!
//! Transports get only fully qualified names, so all of them name things alike. The rules are
//! those of rcl's `arguments.c`, `remap.c` and `expand_topic_name.c`.

mod log_args;
mod node_name;
mod remap;
mod ros_args;

pub(crate) use log_args::LogArgs;
pub(crate) use node_name::{NodeName, check_token};
pub use ros_args::RosArgs;
