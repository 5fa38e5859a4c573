//! ROS 2 messages and services as Rust types, with no ROS installed.
//!
//! The standard types are in [`msg`] and [`srv`]. A build script makes more from a crate's own
//! files: see [`include_package!`].
//!
//! ```
//! # use nuclear_ros_interfaces::{RosMessage, msg::geometry_msgs::Twist};
//! let mut twist = Twist::default();
//! twist.linear.x = 0.3;
//!
//! let mut payload = Vec::new();
//! twist.encode(&mut payload)?;
//! assert_eq!(Twist::decode(&payload)?, twist);
//! assert_eq!(Twist::ROS_TYPE.name(), "geometry_msgs/msg/Twist");
//! # Ok::<(), nuclear_ros_interfaces::CdrError>(())
//! ```

#![forbid(unsafe_code)]

mod cdr;
mod empty;
mod long_array;
mod message;
mod ros_type;
mod time;
mod wstring;

pub use cdr::{CdrError, CdrErrorKind};
pub use message::{RosMessage, RosService};
pub use ros_type::{RosField, RosType};
pub use wstring::WString;

/// The standard messages, by package.
pub mod msg {
    include!(concat!(env!("OUT_DIR"), "/nuclear_ros/standard_msg.rs"));
}

/// The standard services, by package.
pub mod srv {
    include!(concat!(env!("OUT_DIR"), "/nuclear_ros/standard_srv.rs"));
}

/// Declares the modules `msg` and `srv`, with the types that the build script generated for a package.
///
/// With `nuclear_ros_codegen::Package::new("my_robot", ".").build()` in `build.rs`, and a file
/// `msg/Ball.msg`, `include_package!("my_robot");` declares `msg::Ball`.
#[macro_export]
macro_rules! include_package {
    ($package:literal) => {
        include!(concat!(
            env!(
                "OUT_DIR",
                "include_package! needs a build.rs that calls nuclear_ros_codegen"
            ),
            "/nuclear_ros/",
            $package,
            ".rs"
        ));
    };
}

/// What generated code calls. It changes together with `nuclear_ros_codegen`, and is not for use by hand.
#[doc(hidden)]
pub mod __private {
    pub use nuclear_ros_core::{Codec, Message, Time};
    pub use serde;

    pub use crate::__empty_message as empty_message;
    pub use crate::cdr::{Bounds, Cdr, Decoder, Encoder, Result, sum};
    pub use crate::empty::Placeholder;
    pub use crate::long_array::boxed_default;
    pub use crate::message::{GeneratedService, codec};
    pub use crate::ros_type::{ros_field, ros_type};

    pub mod long_array {
        pub use crate::long_array::{deserialize, serialize};
    }
}
