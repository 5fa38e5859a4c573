//! Planners, which choose among the skills.

mod fall;
mod halt;
mod look_ahead;
mod recover;
mod straight;
mod teleop;

pub use halt::{Halt, Halter};
pub use look_ahead::LookAhead;
pub use recover::Recovery;
pub use straight::{StraightWalker, WalkStraight};
pub use teleop::{Teleop, VelocityCommand};
