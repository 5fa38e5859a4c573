//! The soccer field, as the robot, its simulator and rviz all see it.
//!
//! [`Dimensions`] holds what `field.yaml` says, and gives the markings, the posts and the places
//! where a robot may start. A [`Pose`] is a place and a heading on the ground, with its [`frame`]s
//! in its type. Units are metres and radians.

#![forbid(unsafe_code)]

mod dimensions;
pub mod frame;
mod markings;
mod places;
mod pose;

pub use dimensions::Dimensions;
pub use markings::{End, Segment};
pub use pose::{Pose, wrap_angle};
