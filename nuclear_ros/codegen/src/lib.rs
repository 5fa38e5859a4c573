//! Turns ROS 2 `.msg` and `.srv` files into Rust types, from a build script and with no ROS installed.
//!
//! In the `build.rs` of a crate that has a `msg/` or `srv/` folder:
//!
//! ```no_run
//! fn main() -> Result<(), nuclear_ros_codegen::Error> {
//!     nuclear_ros_codegen::Package::new("my_robot", ".").build()
//! }
//! ```
//!
//! In the crate itself, `nuclear_ros::interfaces::include_package!("my_robot");` then declares
//! the modules `msg` and `srv`. Fields may use the standard types, such as `std_msgs/Header`,
//! and those of any package named with [`Package::uses`].

#![forbid(unsafe_code)]

mod catalogue;
mod definition;
mod error;
mod hash;
mod layout;
mod package;
mod parse;
mod rust;
mod source;
mod standard;

pub use error::Error;
pub use package::Package;

/// What `nuclear_ros_interfaces` needs of this crate. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::standard::build_standard_packages;
}
