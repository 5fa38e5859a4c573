//! Planners, which choose among the skills.

mod fall;
mod halt;
mod look_ahead;
mod recover;
mod straight;
mod teleop;

pub(super) use halt::Halter;
pub use look_ahead::LookAhead;
pub use recover::{Recover, Recovery};
pub use straight::StraightWalker;
pub use teleop::{Teleop, VelocityCommand};
