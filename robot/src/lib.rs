//! A Darwin-OP soccer robot, built on `nuclear_ros`.
//!
//! A [`camera`] emits frames, [`vision`] finds the ball in them, and [`report`] says what was found.
//! [`ros`] shows that to ROS 2, and [`roles`] puts these together for the `darwin` program.
//!
//! **This library is no stable API.** It exists for that program, its tests and its benchmark, and
//! any release may change any of it. The same goes for the `darwin_*` crates that it is made of.
//! To change the robot, edit it; to build another, depend on `nuclear_ros`.

pub mod behaviour;
pub mod camera;
pub mod check;
pub mod game;
pub mod inspector;
mod learning;
pub mod localisation;
pub mod motion;
mod outcome;
pub mod platform;
mod replay;
pub mod report;
pub mod roles;
pub mod ros;
pub mod safety;
pub mod sensing;
pub mod team;
pub mod vision;

pub use outcome::Outcome;

/// The group of the reactions that read frames and write results. They take turns, so a slow disk
/// or pipe holds up the next frame, and results cannot pile up unwritten.
const DISK: nuclear_ros::Group = nuclear_ros::Group::new("disk");

/// Reads a file of `robot/config` that is compiled in, so that each default is written once.
fn defaults<T: serde::de::DeserializeOwned + Clone>(yaml: &str) -> T {
    let values: nuclear_ros::Configuration<T> = yaml.parse().expect("the defaults are valid");
    T::clone(&values)
}
