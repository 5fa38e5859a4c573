//! A base with two driven wheels and a laser, in a simulated room.
//!
//! ```text
//! cmd_vel -> Command -> Drive -> WheelSpeeds -> Simulation -> WheelAngles -> Odometer -> Odometry -> odom, /tf
//!                         ^                         |
//!                         +--------- Scan <---------+-> scan
//! ```
//!
//! Only [`ros`] names a ROS type. On hardware, drivers for the wheels and the laser replace [`simulation`].

pub mod chassis;
pub mod drive;
pub mod motion;
pub mod odometer;
pub mod ros;
pub mod scan;
pub mod simulation;

use nuclear_ros::bridge::Bridge;
use nuclear_ros::{Builder, PowerPlant};

/// The whole robot, as the node that `bridge` names.
pub fn robot(bridge: Bridge) -> Builder {
    PowerPlant::builder()
        .install(ros::with_topics(bridge))
        .install(drive::Drive::default())
        .install(odometer::Odometer::default())
        .install(simulation::Simulation::default())
}
