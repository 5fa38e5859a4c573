//! A bound reaction: turns causes into tasks, runs them, and accounts for those that do not run.

mod call;
mod callback;
mod drops;
mod failure;
mod handle;
mod offer;
mod switches;

pub(crate) use call::Call;
pub(crate) use callback::{Body, Bound};
pub use callback::{Callback, Inputs};
pub use drops::DropReason;
pub(crate) use drops::Drops;
pub use failure::{Failure, FailureKind};
pub(crate) use failure::{Failures, contain};
pub(crate) use handle::Link;
pub use handle::ReactionHandle;
pub(crate) use switches::{Mark, Switch};

use crate::Source;
use crate::extend::{Hooks, Stage};
use crate::graph::Edge;
use crate::plant::Plant;
use crate::reactor::Instance;
use crate::route::AnyRoute;
use crate::scheduler::Placement;
use crate::statistics::Measurements;
use crate::sync::atomic::AtomicU8;
use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) struct Reaction {
    /// Rises in binding order.
    pub(crate) id: u64,
    /// As in `BallDetector::detect`.
    pub(crate) name: Arc<str>,
    pub(crate) reactor: Arc<Instance>,
    pub(crate) plant: Arc<Plant>,
    pub(crate) placement: Placement,
    pub(crate) scope: Scope,
    pub(crate) body: Box<dyn Body>,
    /// The type of the tuple of its parameters.
    pub(crate) inputs: TypeId,
    pub(crate) hooks: Hooks,
    /// Whether anything must be done before or after each of its tasks.
    pub(crate) is_attended: AtomicBool,
    pub(crate) subscriptions: Vec<Arc<dyn AnyRoute>>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) attachments: Vec<Arc<dyn Any + Send + Sync>>,
    /// The `Switch`es that are off and the `Mark`s that are set. Zero is the fast case.
    pub(crate) state: AtomicU8,
    /// Whether it goes off with its reactor.
    pub(crate) follows_reactor: bool,
    pub(crate) drops: Drops,
    pub(crate) failures: Failures,
    pub(crate) measurements: Measurements,
}

/// The source that a reaction's tasks work in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    In(Source),
    OfTrigger,
}

impl Scope {
    /// The source of its tasks, where that does not depend on the trigger.
    pub(crate) fn fixed(self) -> Source {
        match self {
            Self::In(source) => source,
            Self::OfTrigger => Source::NONE,
        }
    }
}
