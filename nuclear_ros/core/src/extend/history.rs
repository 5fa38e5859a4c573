//! Reads the messages that were emitted earlier.

use crate::route::Route;
use crate::{DropReason, Message, Source};
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

/// The latest messages of one type. Get it from [`Declaration::read`](super::Declaration::read).
pub struct History<T>(pub(super) Arc<Route<T>>);

impl<T: Message> History<T> {
    /// The newest message that a task in `source` sees.
    #[inline]
    pub fn newest(&self, source: Source) -> Result<Arc<T>, DropReason> {
        let newest = self.inspect(source, |messages| messages.back().cloned());
        newest.ok_or(DropReason::Missing(T::name()))
    }

    /// Shows `look` the retained messages that a task in `source` sees, oldest first. There may be
    /// more than were asked for.
    ///
    /// Emitters of `T` wait while `look` runs: keep it short, and do not emit from it.
    #[inline]
    pub fn inspect<R>(&self, source: Source, look: impl FnOnce(&VecDeque<Arc<T>>) -> R) -> R {
        self.0.store.read(source, look)
    }

    /// The newest message from each source that has emitted one.
    pub fn newest_by_source(&self) -> Vec<(Source, Arc<T>)> {
        self.0.store.newest_by_source()
    }
}

impl<T> Clone for History<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Message> fmt::Debug for History<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "History<{}>", T::name())
    }
}
