//! Where the robot, the ball and the obstacles are.
//!
//! The ball and the obstacles are kept in the odometry frame, so that walking up to the ball does
//! not depend on knowing the robot's pose. [`RobotPose`] puts them on the field.

mod messages;

pub use messages::{BallEstimate, KnownObstacle, ObstacleMap, Place, Relocate, RobotPose};
