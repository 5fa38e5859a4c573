//! `RunReason`: why a provider is running.

use crate::runtime::Run;
use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};

/// Why the reaction is running. Take it as a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunReason {
    /// It has a new task, or has become the provider of one.
    NewTask,
    /// It is a [`Start`](crate::Start).
    Started,
    /// It is a [`Stop`](crate::Stop).
    Stopped,
    /// A subtask is done, or its wait is over. [`Uses`](crate::Uses) says which.
    SubtaskDone,
    /// A subtask's provider has panicked or returned an error, and the subtask has stopped. The
    /// answer to this run does not try that subtask again, but the answer to any other does.
    SubtaskFailed,
    /// A stronger task waits for the state that this provider [causes](crate::Provider::causing).
    Pushed,
    /// A timer, a message or any other trigger.
    OtherTrigger,
}

impl Input for RunReason {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        Ok(cause
            .memo::<Run>()
            .map_or(Self::OtherTrigger, |run| run.ticket.reason))
    }
}
