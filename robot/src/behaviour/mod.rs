//! What the robot does in a game of soccer, as Director providers in the layers of Sims and
//! Houliston's report.
//!
//! A `purpose` says what the robot is for, a `strategy` what to do about it now, and
//! `planning` how, down to the [skills](crate::motion::skill). All decide from one `Situation`,
//! twenty times a second, and leave the arithmetic to the pure functions of `geometry`.

mod geometry;
mod messages;
mod narrator;
mod planning;
mod purpose;
mod situation;
mod strategy;

use nuclear_ros::Builder;

pub(crate) use geometry::Circle;
pub use messages::{Activity, GoalPose, PlannedPath};
use narrator::Narrator;
pub use purpose::Position;
pub(crate) use situation::{Assessor, Ball, Situation};

/// Installs every layer above the skills. The plant also needs [`motion`](crate::motion::install),
/// and a source of [`RobotPose`](crate::localisation::RobotPose).
pub fn install(plant: Builder, position: Position) -> Builder {
    plant
        .install(Assessor::default())
        .install(purpose::Player::new(position))
        .install(purpose::Striker::default())
        .install(purpose::Goalkeeper::default())
        .install(strategy::Attacker::default())
        .install(strategy::Positioner)
        .install(strategy::Searcher::default())
        .install(planning::KickPlanner::default())
        .install(planning::PathPlanner::default())
        .install(planning::GazePlanner::default())
        .install(Narrator::default())
}
