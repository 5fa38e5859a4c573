use std::path::PathBuf;

/// Why a file cannot be played, or not to its end. It prints as the path and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot play {}: {cause}", path.display())]
pub struct PlaybackError {
    pub(crate) path: PathBuf,
    pub(crate) cause: String,
}
