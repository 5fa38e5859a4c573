//! What the robot does in a game of soccer.

mod messages;

pub use messages::{GoalPose, PlannedPath};
