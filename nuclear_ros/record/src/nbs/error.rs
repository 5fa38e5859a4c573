//! Why an NBS file could not be used.

use std::io;
use std::path::{Path, PathBuf};

/// Why an NBS file could not be used. Damage inside one is no error: it is skipped and logged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system could not open or read a recording or its index.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A file exists already, or the operating system could not create or write it.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The file neither starts like a packet nor has one in its first 64 MiB.
    #[error("{} is not an NBS file: no packet was found in it", path.display())]
    #[non_exhaustive]
    NotNbs {
        /// The file.
        path: PathBuf,
    },
    /// The format has no room for a packet. Nothing was written, and the writer can go on.
    #[error("{} cannot hold the packet: {cause}", path.display())]
    #[non_exhaustive]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What is wrong with the packet.
        cause: String,
    },
}

impl Error {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Read {
            path: path.to_owned(),
            cause,
        }
    }

    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }

    /// As a player reports it.
    pub(super) fn in_playback(self) -> crate::Error {
        let playing = crate::Error::playing;
        match self {
            Self::Read { path, cause } | Self::Write { path, cause } => {
                playing(&path, cause.to_string())
            }
            Self::NotNbs { path } => playing(&path, "it is not an NBS file".to_owned()),
            Self::Unwritable { path, cause } => playing(&path, cause),
        }
    }
}
