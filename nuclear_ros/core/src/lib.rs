//! The power plant, words, scheduler and clock of `nuclear_ros`. Use it through that crate.
//!
//! A message travels `route` → `reaction` → `scheduler`: its route offers it to each reaction that
//! it triggers, the reaction gathers its inputs into a task, and the scheduler runs that task when
//! its turn comes. `words` holds the vocabulary, built on the hooks in [`extend`]. `plant` puts the
//! parts together, starts them and stops them.

pub mod extend;
pub mod graph;
mod message;
mod names;
mod plant;
mod probe;
mod reaction;
mod reactor;
mod route;
mod scheduler;
#[cfg(feature = "serde")]
mod serialisation;
mod source;
pub mod statistics;
mod sync;
mod time;
mod words;

pub use message::{Codec, Layout, Message};
pub use plant::{
    BuildError, Builder, PlantHandle, PowerPlant, Problem, RunError, SteppedPlant, UnknownReactor,
};
pub use probe::Probe;
pub use reaction::{DropReason, Failure, FailureKind, ReactionHandle};
pub use reactor::{Binder, Binding, Reactions, Reactor};
pub use route::Emit;
pub use source::Source;
pub use time::{Clock, Time, TimeTravel};
pub use words::*;

/// What the derive's output needs. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::message::{MaybeDebug, NotDebug};
}

/// Any error, as reactions and codecs return it.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
