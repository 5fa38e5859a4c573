//! Reactors that tell people what the robot sees and does.

mod accuracy;
mod commentary;
mod detections;
mod digest;
mod file;
mod journey;
mod result;
mod run;

pub use commentary::{Commentary, Detail};
pub use detections::{DetectionsError, DetectionsFile};
pub use file::ReportError;
pub use result::MatchReport;
pub use run::RunReport;
