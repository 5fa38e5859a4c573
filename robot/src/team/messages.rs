//! What the team tells behaviour.

use nuclear_ros::Message;

/// This robot's part in the team, emitted when it changes. A robot that is alone attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Message)]
pub enum Duty {
    /// Go for the ball.
    #[default]
    Attack,
    /// Leave it to a team-mate.
    Support,
}
