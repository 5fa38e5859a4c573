//! The Darwin-OP's body, as the robot, its simulator and rviz all see it.
//!
//! [`Body`] holds what [`URDF`] says, and works out the kinematics. [`Mounting`] turns the servos'
//! counts into angles. Positions carry their [`frame`] in their types. Units are SI.

#![forbid(unsafe_code)]

mod description;
pub mod frame;
mod geometry;
mod joint;
mod kinematics;
mod leg;
mod limb;
mod mounting;
mod stance;

pub use description::{Body, Cuboid, Fixture, Hinge, Link, URDF};
pub use geometry::{Point, Rotation, Transform, Vector};
pub use joint::{Joint, Joints};
pub use kinematics::Posture;
pub use leg::Unreachable;
pub use limb::{Limb, Side};
pub use mounting::Mounting;
pub use stance::STANCE;

/// The acceleration of free fall, in m/s².
pub const GRAVITY: f32 = 9.81;
