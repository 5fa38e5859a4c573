//! Planners, which turn what is wanted on the field into skills. Those that need to know only the
//! body are in [`motion::planning`](crate::motion::planning).

mod gaze;
mod kick;
mod path;

pub use gaze::{GazePlanner, LookAround, WatchBall};
pub use kick::{KickPlanner, KickTo};
pub use path::{PathPlanner, WalkTo};

pub use super::geometry::aim::Aim;
