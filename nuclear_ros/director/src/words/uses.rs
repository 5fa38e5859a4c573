//! `Uses`: how a subtask is doing.

use super::role::Role;
use crate::RunReason;
use crate::machine::GroupId;
use crate::runtime::{Director, Run};
use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use nuclear_ros_core::graph::Relation;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

/// How this provider's subtask `T` stood when the run was triggered. In a reaction that is no
/// provider, it describes the root task `T`.
///
/// ```
/// # use nuclear_ros::director::{RunState, Uses};
/// # struct Kick;
/// assert!(Uses::<Kick>::new(RunState::Running).with_done().is_done());
/// ```
#[derive(Debug)]
pub struct Uses<T> {
    state: RunState,
    done: bool,
    task: PhantomData<fn() -> T>,
}

/// What has become of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunState {
    /// There is none.
    NoTask,
    /// It has a provider.
    Running,
    /// It waits.
    Queued,
    /// Its provider failed, and it has not been requested again.
    Failed,
}

impl<T> Uses<T> {
    /// One that is not done, to call the reaction from a test.
    pub fn new(state: RunState) -> Self {
        Self {
            state,
            done: false,
            task: PhantomData,
        }
    }

    /// Makes it [done](Self::is_done), to call the reaction from a test.
    #[must_use]
    pub fn with_done(self) -> Self {
        Self { done: true, ..self }
    }

    /// What has become of the request.
    pub fn state(&self) -> RunState {
        self.state
    }

    /// Whether the provider of `T` has said that it is done, whoever's task that was. It stays so
    /// until that provider's next pack, even if a new task has arrived.
    pub fn is_done(&self) -> bool {
        self.done
    }
}

/// Where to look.
pub struct Viewpoint {
    director: Arc<Director>,
    requester: Arc<OnceLock<GroupId>>,
    group: GroupId,
}

impl<T: Send + Sync + 'static> Input for Uses<T> {
    type State = Viewpoint;

    fn bind(declaration: &mut Declaration) -> Viewpoint {
        let director = Director::of(declaration);
        let (group, node) = director.group::<T>();
        declaration.edge(Relation::CoMessage, node);
        let requester = declaration.shared::<Role>().group.clone();
        Viewpoint {
            director,
            requester,
            group,
        }
    }

    fn fetch(view: &Viewpoint, cause: &mut Cause) -> Result<Self, DropReason> {
        let usage = view
            .director
            .books()
            .machine
            .usage(view.requester.get().copied(), view.group);
        // The subtask may have moved on since it gave the reason for this run.
        let ticket = cause.memo::<Run>().map(|run| &run.ticket);
        let gave = |reason| {
            ticket
                .is_some_and(|ticket| (ticket.reason, ticket.subtask) == (reason, Some(view.group)))
        };
        let state = match (usage.requested, usage.running, usage.failed) {
            _ if gave(RunReason::SubtaskFailed) => RunState::Failed,
            (false, ..) => RunState::NoTask,
            (_, true, _) => RunState::Running,
            (.., true) => RunState::Failed,
            _ => RunState::Queued,
        };
        let done = usage.done || gave(RunReason::SubtaskDone);
        Ok(Self {
            done,
            ..Self::new(state)
        })
    }
}
