//! What went wrong with a file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::text::printable;

/// Why a file cannot be recorded, played, summarised or run again. It prints as what was tried, the
/// path and the cause.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot {action} {}: {cause}", printable(&path.to_string_lossy()))]
pub struct Error {
    action: &'static str,
    path: PathBuf,
    cause: String,
}

impl Error {
    pub(crate) fn new(action: &'static str, path: &Path, cause: impl fmt::Display) -> Self {
        Self {
            action,
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn playing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new("play", path, cause)
    }

    pub(crate) fn recording(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new("record to", path, cause)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// The same as `Display`, since `unwrap` and a test that returns an error print this.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
