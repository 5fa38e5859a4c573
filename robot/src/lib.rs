//! A Darwin-OP soccer robot, built on `nuclear_ros`.
//!
//! | Modules | Job |
//! |---|---|
//! | [`platform`], [`camera`] | The servos and the sensors, real or simulated. `replay` is a recorded one |
//! | [`sensing`], [`vision`], [`localisation`] | From readings and frames to where things are |
//! | [`game`], [`team`], [`behaviour`] | The referee, the team-mates, and what to do |
//! | [`motion`], [`safety`] | How to move, and when to sit down |
//! | `learning`, [`check`] | Tuning the walk, and testing the hardware |
//! | [`ros`], [`inspector`], [`report`] | What other nodes and people see |
//! | [`roles`], [`program`] | Sets of those reactors, and the `darwin` program that runs them |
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
pub mod program;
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
