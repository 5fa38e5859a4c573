//! Why a capture could not be opened or run again.

use std::fmt;
use std::path::PathBuf;

/// Why a capture could not be opened or run again.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// The file is missing, damaged, no capture, or from a later release.
    #[error("cannot open the capture {}: {cause}", path.display())]
    #[non_exhaustive]
    Open {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// What was saved does not fit the function's parameters.
    #[error("{saved} cannot be run again as fn({wanted}): {cause}")]
    #[non_exhaustive]
    Mismatch {
        /// The reaction that failed, with its parameters as they were.
        saved: String,
        /// The function's parameters.
        wanted: String,
        /// The first thing that does not fit.
        cause: String,
    },
}

/// The same as `Display`, since this is what a test prints.
impl fmt::Debug for CaptureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
