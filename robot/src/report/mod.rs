//! Reactors that tell people what the robot sees and does.

mod accuracy;
mod commentary;
mod detections;
mod digest;
mod file;
mod journey;
mod run;
mod two_a_side;

pub(crate) use commentary::{Commentary, Detail};
pub(crate) use detections::DetectionsFile;
pub use file::ReportError;
pub use run::RunReport;
pub use two_a_side::MatchReport;
