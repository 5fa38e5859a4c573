//! Reactors that tell people what the robot sees and does.

mod accuracy;
mod commentary;
mod detections;
mod digest;
mod file;
mod info;
mod journey;
mod result;
mod run;

pub use commentary::{Commentary, Detail};
pub use detections::{DetectionsError, DetectionsFile};
pub use file::ReportError;
pub use info::InfoCommand;
pub use result::MatchReport;
pub use run::RunReport;
