//! How a person sends the robot somewhere, and sees what it is doing.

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

/// What the robot is busy with. One comes with each decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Message)]
#[non_exhaustive]
pub enum Activity {
    /// Standing, as the rules demand.
    Waiting,
    /// Looking for landmarks.
    FindingItself,
    /// Walking to a [`GoalPose`].
    OnErrand,
    /// Walking to its place for a kick-off.
    TakingPosition,
    /// Looking for the ball.
    Searching,
    /// Going to kick the ball.
    Attacking,
    /// Leaving the ball to another.
    Supporting,
    /// Standing between the ball and its goal.
    Guarding,
}
