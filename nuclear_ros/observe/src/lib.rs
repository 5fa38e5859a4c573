//! Shows what a power plant does: a [`Logger`] with a level for each reactor, and a [`Trace`] of
//! every task that Perfetto opens.

#![forbid(unsafe_code)]

mod error;
mod log;
mod trace;

pub use error::Error;
pub use log::{BackgroundPrinter, LogLevel, LogLine, LogListener, Logger};
pub use trace::{Trace, TraceSummary};
