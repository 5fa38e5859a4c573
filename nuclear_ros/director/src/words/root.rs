//! `Root`: request or withdraw a task from outside the tree.

use super::role::depend_on;
use crate::Task;
use crate::machine::GroupId;
use crate::runtime::{Director, Event};
use nuclear_ros_core::BoxError;
use nuclear_ros_core::extend::{Declaration, Outbox, Output};
use nuclear_ros_core::graph::Relation;
use std::sync::Arc;

/// Returned from any reaction, sets or withdraws the root task of type `T`.
///
/// A plant has one root task of each type, and they are all siblings. One lasts until it is
/// replaced, withdrawn or done, and waits for as long as it is blocked.
#[derive(Debug)]
#[must_use = "it takes effect when a reaction returns it"]
pub struct Root<T>(Option<Task<T>>);

impl<T: Send + Sync + 'static> Root<T> {
    /// Requests `task`, at priority 0.
    pub fn request(task: T) -> Self {
        Self::with(Task::new(task))
    }

    /// Requests a task that has settings.
    pub fn with(task: Task<T>) -> Self {
        Self(Some(task))
    }

    /// Withdraws the root task of this type, if there is one.
    pub fn withdraw() -> Self {
        Self(None)
    }
}

/// The group of a root task, and the Director to tell.
pub struct Slot(Arc<Director>, GroupId);

impl<T: Send + Sync + 'static> Output for Root<T> {
    type State = Slot;

    fn bind(declaration: &mut Declaration) -> Slot {
        Slot(
            Director::of(declaration),
            depend_on::<T>(declaration, Relation::Emit),
        )
    }

    fn deliver(self, Slot(director, group): &Slot, outbox: &mut Outbox) -> Result<(), BoxError> {
        let event = match self.0 {
            Some(task) => Event::RequestRoot(task.into_request(*group)),
            None => Event::WithdrawRoot(*group),
        };
        director.post(event, Some(outbox));
        Ok(())
    }
}
