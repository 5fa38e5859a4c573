//! Reactors that tell people what the robot sees.

mod commentary;
mod detections;

pub use commentary::{Commentary, Detail};
pub use detections::{DetectionsError, DetectionsFile};
