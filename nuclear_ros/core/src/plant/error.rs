//! Why a plant could not be built or run.

use crate::{Failure, Source};
use std::{fmt, io};

/// Everything that is wrong with a plant, or with reactions that were to be bound later.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct BuildError(Vec<Problem>);

impl BuildError {
    pub(crate) fn new(problems: Vec<Problem>) -> Self {
        Self(problems)
    }

    /// The problems: at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl From<Problem> for BuildError {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [problem] = self.problems() {
            return problem.fmt(f);
        }
        write!(f, "the plant has {} problems:", self.0.len())?;
        self.0
            .iter()
            .try_for_each(|problem| write!(f, "\n  - {problem}"))
    }
}

/// The same as `Display`, since `unwrap` and a `main` that returns an error print this.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One entry of a [`BuildError`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A reaction needs a message that nothing emits, so it could never run.
    #[non_exhaustive]
    NoEmitter {
        /// As in `BallDetector::detect`.
        reaction: String,
        /// The message's name.
        message: String,
        /// The source that the reaction works in.
        source: Source,
    },
    /// Nothing would ever trigger a reaction.
    #[non_exhaustive]
    NoTrigger {
        /// As in `BallDetector::detect`.
        reaction: String,
    },
    /// A word, a reactor or the builder refused its settings.
    #[non_exhaustive]
    Refused {
        /// The reaction or reactor.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Problem {
    pub(crate) fn refused(name: &str, cause: String) -> Self {
        let name = name.to_owned();
        Self::Refused { name, cause }
    }

    pub(crate) fn plant_is_gone(name: &str) -> Self {
        Self::refused(name, "its plant is gone".to_owned())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoEmitter {
                reaction,
                message,
                source,
            } => {
                write!(f, "{reaction} needs {message}")?;
                if let Some(source) = source.name() {
                    write!(f, " from {source}")?;
                }
                f.write_str(
                    ", which nothing emits: install a reactor that does, declare an emitter, \
                     or make the input an `Option`",
                )
            }
            Self::NoTrigger { reaction } => write!(
                f,
                "nothing triggers {reaction}: give it a `Trigger` parameter, \
                 or a word such as `every` or `startup`"
            ),
            Self::Refused { name, cause } => write!(f, "{name}: {cause}"),
        }
    }
}

/// Why a plant did not run until it was asked to stop.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The plant could not be built.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A reaction failed, in a plant that [stops on failure](crate::Builder::stop_on_failure).
    #[error(transparent)]
    Failed(Failure),
    /// The operating system refused a thread, or settings that a
    /// [`Pool`](crate::Pool) insists on.
    #[error("cannot {action}: {cause}")]
    #[non_exhaustive]
    System {
        /// What was asked of it.
        action: String,
        /// Its answer.
        cause: io::Error,
    },
}

/// The same as `Display`, since `unwrap` and a `main` that returns an error print this.
impl fmt::Debug for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A plant was asked for a reactor by a name that none of its reactors has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no reactor is called {name}; the plant has {}", known.join(", "))]
pub struct UnknownReactor {
    pub(super) name: String,
    pub(super) known: Vec<String>,
}
