//! A Darwin-OP soccer robot, built on `nuclear_ros`.

pub mod camera;
pub mod ros;
pub mod vision;
