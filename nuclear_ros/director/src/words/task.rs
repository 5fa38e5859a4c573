//! `Task`: a request with its priority.

use crate::machine::{GroupId, Request};
use std::borrow::Cow;
use std::sync::Arc;

/// A task with more than the default settings, for [`Pack::with`](crate::Pack::with) or
/// [`Root::with`](crate::Root::with).
#[derive(Debug)]
#[must_use]
pub struct Task<T> {
    data: T,
    settings: Settings,
}

#[derive(Debug, Default)]
struct Settings {
    priority: i32,
    optional: bool,
    name: Option<Cow<'static, str>>,
}

impl<T: Send + Sync + 'static> Task<T> {
    /// A required task of priority 0.
    pub fn new(data: T) -> Self {
        let settings = Settings::default();
        Self { data, settings }
    }

    /// Sets its priority among its siblings. When two branches want one task type, only the
    /// priorities of the two siblings at their heads count. A tie keeps the holder.
    pub fn priority(mut self, priority: i32) -> Self {
        self.settings.priority = priority;
        self
    }

    /// Lets its siblings run without it. It and all its subtasks then lose to any branch that has
    /// no optional task, whatever the priorities.
    pub fn optional(mut self) -> Self {
        self.settings.optional = true;
        self
    }

    /// Names it in the [`DirectorState`](crate::DirectorState).
    pub fn named(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.settings.name = Some(name.into());
        self
    }

    pub(super) fn into_request(self, group: GroupId) -> Request {
        let Settings {
            priority,
            optional,
            name,
        } = self.settings;
        Request::new(group, Arc::new(self.data), priority, optional, name)
    }
}
