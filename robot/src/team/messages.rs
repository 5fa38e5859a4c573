//! What the team tells behaviour.

use darwin_body::Point;
use darwin_field::frame::Field;
use nuclear_ros::{Message, Time, record};
use serde::{Deserialize, Serialize};

/// This robot's part in the team, emitted when it changes. A robot that is alone attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
pub enum Duty {
    /// Go for the ball.
    #[default]
    Attack,
    /// Leave it to a team-mate.
    Support,
}

/// Where a team-mate saw the ball. It is emitted only while one does, so look at its age.
#[derive(Clone, Copy, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = self.seen_at, codec = record::msgpack())]
pub struct TeamBall {
    /// The point of the ground below the ball.
    pub position: Point<Field>,
    /// When it was seen, on this robot's clock.
    pub seen_at: Time,
}
