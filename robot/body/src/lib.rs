//! The Darwin-OP's body, as the robot, its simulator and rviz all see it.

#![forbid(unsafe_code)]

mod joint;
mod limb;

pub use joint::{Joint, Joints};
pub use limb::{Limb, Side};
