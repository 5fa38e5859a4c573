//! Planners, which turn what is wanted on the field into skills. Those that need to know only the
//! body are in [`motion::planning`](crate::motion::planning).

mod gaze;
mod kick;
mod path;

pub(crate) use gaze::{GazePlanner, LookAround, WatchBall};
pub(crate) use kick::{KickPlanner, KickTo};
pub(crate) use path::{PathPlanner, WalkTo};

pub(crate) use super::geometry::aim::Aim;
