//! How a person sends the robot somewhere, and sees where it is going.

use darwin_body::Point;
use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};
use nuclear_ros::{Message, Time};

/// Sends the robot to this pose, after which it plays on. It comes from outside, not yet checked.
#[derive(Clone, Copy, Debug, PartialEq, Message)]
pub struct GoalPose(pub Pose<Ground, Field>);

/// The way that the robot means to walk.
#[derive(Clone, Debug, Default, Message)]
#[message(stamp = self.time)]
pub struct PlannedPath {
    /// When it was planned.
    pub time: Time,
    /// From the robot to its destination, joined by straight lines. Empty once it has no destination.
    pub points: Vec<Point<Field>>,
}
