//! The NUClear robot architecture in Rust, as a ROS 2 node runtime.

#[cfg(feature = "bridge")]
#[doc(inline)]
pub use nuclear_ros_bridge::{self as bridge, network};
#[cfg(feature = "config")]
#[doc(inline)]
pub use nuclear_ros_config::{self as config, ConfigFile, ConfigWords, Configuration};
#[doc(inline)]
pub use nuclear_ros_core::*;
pub use nuclear_ros_derive::Message;
#[cfg(feature = "director")]
#[doc(inline)]
pub use nuclear_ros_director as director;
#[cfg(feature = "inspector")]
#[doc(inline)]
pub use nuclear_ros_inspector as inspector;
#[cfg(feature = "interfaces")]
#[doc(inline)]
pub use nuclear_ros_interfaces::{self as interfaces, msg, srv};
#[cfg(feature = "io")]
#[doc(inline)]
pub use nuclear_ros_io as io;
#[cfg(feature = "observe")]
#[doc(inline)]
pub use nuclear_ros_observe as observe;
#[cfg(feature = "record")]
#[doc(inline)]
pub use nuclear_ros_record as record;
#[cfg(feature = "tokio")]
#[doc(inline)]
pub use nuclear_ros_tokio as tokio;
