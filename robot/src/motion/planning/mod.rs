//! Planners, which choose among the skills.

mod halt;
mod straight;
mod teleop;

pub use halt::{Halt, Halter};
pub use straight::{StraightWalker, WalkStraight};
pub use teleop::{Teleop, VelocityCommand};
