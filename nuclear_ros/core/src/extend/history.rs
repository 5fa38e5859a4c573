//! Reads the messages that were emitted earlier.

use super::{Shared, typed};
use crate::route::Route;
use crate::{DropReason, Message, Source};
use std::any::Any;
use std::collections::vec_deque;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

/// The latest messages of one type. Get it from [`Declaration::read`](super::Declaration::read).
pub struct History<T>(pub(super) Arc<Route<T>>);

impl<T: Message> History<T> {
    /// The newest message that a task in `source` sees.
    #[inline]
    pub fn newest(&self, source: Source) -> Result<Arc<T>, DropReason> {
        let newest = self.0.store.newest(source).map(typed);
        newest.ok_or(DropReason::Missing(T::name()))
    }

    /// Shows `look` the retained messages that a task in `source` sees, oldest first. There may be
    /// more than were asked for.
    ///
    /// Emitters of `T` wait while `look` runs: keep it short, and do not emit from it.
    #[inline]
    pub fn inspect<R>(&self, source: Source, look: impl FnOnce(Retained<'_, T>) -> R) -> R {
        self.0
            .store
            .read(source, |window| look(Retained(window.iter(), PhantomData)))
    }

    /// The newest message from each source that has emitted one.
    pub fn newest_by_source(&self) -> Vec<(Source, Arc<T>)> {
        let newest = self.0.store.newest_by_source().into_iter();
        Vec::from_iter(newest.map(|(source, message)| (source, typed(message))))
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

/// The messages that [`History::inspect`] shows, oldest first.
pub struct Retained<'a, T>(vec_deque::Iter<'a, Shared>, PhantomData<&'a T>);

impl<T> Retained<'_, T> {
    /// Leaves out all but the newest `count`.
    #[must_use]
    pub fn newest(mut self, count: usize) -> Self {
        if let Some(last_surplus) = self.0.len().checked_sub(count.saturating_add(1)) {
            self.0.nth(last_surplus);
        }
        self
    }
}

impl<'a, T> Iterator for Retained<'a, T> {
    type Item = RetainedMessage<'a, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some(RetainedMessage(self.0.next()?, PhantomData))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> DoubleEndedIterator for Retained<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        Some(RetainedMessage(self.0.next_back()?, PhantomData))
    }
}

impl<T> ExactSizeIterator for Retained<'_, T> {}

impl<T> Clone for Retained<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: Message> fmt::Debug for Retained<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

/// One of the [`Retained`] messages, to which it dereferences.
pub struct RetainedMessage<'a, T>(&'a Shared, PhantomData<&'a T>);

impl<T: Message> RetainedMessage<'_, T> {
    /// Shares the message, to keep it.
    pub fn to_arc(&self) -> Arc<T> {
        typed(self.0.clone())
    }
}

impl<T> Clone for RetainedMessage<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for RetainedMessage<'_, T> {}

impl<T: Message> Deref for RetainedMessage<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        let message: &dyn Any = &**self.0;
        message.downcast_ref().expect("a route carries one type")
    }
}

impl<T: Message> fmt::Debug for RetainedMessage<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RetainedMessage<{}>", T::name())
    }
}
