//! The frames that lie on the ground, with z up. [`darwin_body::frame`] has the others.

/// At the centre spot, with x towards the opponents' goal. ROS calls it `map`.
pub enum Field {}

/// The robot's place on the ground: under its torso, with x the way it faces.
pub enum Ground {}
