//! The coordinate frames. In each, x is ahead, y is to the left and z is up.
//!
//! Any type can serve as a frame, so other crates can add their own.

/// The URDF's `base_link`, where the neck's axis meets the shoulders'.
pub enum Torso {}

/// The underside of a foot, below its ankle.
pub enum Sole {}

/// The URDF's `camera_link`, which looks along x.
pub enum Camera {}

/// Fixed to the ground where the robot started, with z against gravity. It drifts, but never jumps.
pub enum Odometry {}
