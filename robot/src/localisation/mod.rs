//! Where the robot, the ball and the obstacles are.
//!
//! [`PoseFilter`], [`BallFilter`] and [`ObstacleFilter`] do the work, and each has a reactor. They
//! take vision's sightings as [`Spot`]s in the odometry frame, so it does not matter which camera
//! saw a thing, or how late.
//!
//! The ball and the obstacles stay in that frame, so that walking up to the ball does not depend on
//! knowing the robot's pose. [`RobotPose`] puts them on the field.

mod ball;
mod messages;
mod obstacles;
mod pose;
mod reactors;
mod spot;

pub use ball::{BallFilter, BallTracking};
pub use messages::{
    BallEstimate, KnownField, KnownObstacle, ObstacleMap, Place, Relocate, RobotPose,
};
pub use obstacles::{ObstacleFilter, ObstacleTracking};
pub use pose::{LocalisationSettings, OffTheField, PoseFilter, Stride};
pub use reactors::Localiser;
pub(crate) use reactors::install;
pub use spot::Spot;

/// The seconds from `then` to `now`, or zero if `then` is later.
fn seconds_between(then: nuclear_ros::Time, now: nuclear_ros::Time) -> f32 {
    now.max(then).abs_diff(then).as_secs_f32()
}
