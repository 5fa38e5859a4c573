//! What went wrong with a log or a trace.

use std::io;

/// Why logging or tracing could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No level has this name.
    #[error("there is no log level `{0}`: choose off, error, warn, info, debug or trace")]
    UnknownLevel(String),

    /// The process has a `tracing` subscriber already.
    #[error("the program has a `tracing` subscriber already: add the `Logger` to it as a layer")]
    AlreadyInstalled,

    /// A log or a trace could not be created or written.
    #[error("cannot write {what}: {cause}")]
    #[non_exhaustive]
    Write {
        /// The log or trace, with its path.
        what: String,
        /// What the system said.
        cause: io::Error,
    },
}
