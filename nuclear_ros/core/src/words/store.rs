//! `Store`: read the newest message at any moment.

use crate::extend::{Cause, Declaration, History, Input, Value};
use crate::{DropReason, Message, Source};
use std::fmt;
use std::sync::Arc;

/// Reads the newest `T` at the moment of asking, like a blackboard.
///
/// Prefer [`With`](crate::With), which is fixed when the task is created. This is for a long task
/// that wants fresh data part-way, or for code written against a blackboard. A reactor may keep it.
///
/// ```
/// # use nuclear_ros::{Message, Store, Trigger};
/// # #[derive(Message)] struct Goal(u32);
/// # struct Planner;
/// impl Planner {
///     fn plan(&self, goal: Trigger<Goal>, newest: Store<Goal>) {
///         for _round in 0..1000 {
///             if newest.get().is_some_and(|newest| newest.0 != goal.0) {
///                 return; // Another task will plan for the new goal.
///             }
///         }
///     }
/// }
///
/// Planner.plan(Trigger::new(Goal(1)), Store::new(Some(Goal(2))));
/// ```
pub struct Store<T>(Contents<T>);

enum Contents<T> {
    Live(History<T>, Source),
    Fixed(Option<Arc<T>>),
}

impl<T: Message> Store<T> {
    /// A store that always holds `message`, to call a reaction from a test.
    pub fn new(message: Option<T>) -> Self {
        Self(Contents::Fixed(message.map(Arc::new)))
    }

    /// The newest message, if there has been one.
    pub fn get(&self) -> Option<Arc<T>> {
        match &self.0 {
            Contents::Live(history, source) => history.newest(*source).ok(),
            Contents::Fixed(message) => message.clone(),
        }
    }
}

impl<T: Message> Input for Store<T> {
    type State = History<T>;

    fn bind(declaration: &mut Declaration) -> History<T> {
        declaration.read(1)
    }

    fn fetch(history: &History<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        Ok(Self(Contents::Live(history.clone(), cause.source())))
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        if let Some(newest) = self.get() {
            keep(newest.into());
        }
    }
}

impl<T: Message> fmt::Debug for Store<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Store<{}>", T::name())
    }
}
