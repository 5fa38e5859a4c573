//! The state that skills wait for, and cause.

use nuclear_ros::Message;

/// How steady the robot is, from least to most. The skill that has the legs emits it when it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Message)]
pub enum Stability {
    /// On its way to the ground.
    Falling,
    /// Lying, sitting or getting up. The robot starts so, whatever its pose.
    Down,
    /// Kicking, or in another movement that must run to its end.
    Committed,
    /// Stepping, and able to stop.
    Walking,
    /// Still, on both feet, in the pose that a walk starts from.
    Standing,
}
