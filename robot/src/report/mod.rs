//! Reactors that tell people what the robot sees and does.

mod accuracy;
mod commentary;
mod detections;
mod digest;
mod journey;
mod run;

pub use commentary::{Commentary, Detail};
pub use detections::{DetectionsError, DetectionsFile};
pub use run::{ReportError, ReportOutcome, RunReport};
