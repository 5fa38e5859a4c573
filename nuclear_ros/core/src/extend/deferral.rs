//! Emits messages that are made only if something reads them.

use super::{Declaration, Outbox, Output, Shared};
use crate::reaction::Link;
use crate::route::{Complaint, Entry, Route};
use crate::{BoxError, Message, ReactionHandle, Source};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

/// Puts off making a reaction's result `O` until a [`With`](crate::With) or the like reads it, for
/// messages that cost more to make than to keep raw. Get it from [`Declaration::deferral`].
pub struct Deferral<O: Output> {
    outlets: O::State,
    maker: Arc<Maker>,
}

/// The reaction in whose name deferred messages are made.
struct Maker {
    reaction: Link,
    source: Source,
    on_failure: Box<dyn Fn() + Send + Sync>,
}

impl Declaration {
    /// Declares that the reaction may defer its result `O`. Call it after any word that sets the
    /// source. An error or a panic in making one is a [`Failure`](crate::Failure) of the reaction,
    /// and calls `on_failure`.
    pub fn deferral<O: Output>(
        &mut self,
        on_failure: impl Fn() + Send + Sync + 'static,
    ) -> Deferral<O> {
        let maker = Arc::new(Maker {
            reaction: self.0.link.clone(),
            source: self.0.scope.fixed(),
            on_failure: Box::new(on_failure),
        });
        let outlets = O::bind(self);
        Deferral { outlets, maker }
    }
}

impl<O: Output> Deferral<O> {
    /// Makes the result of `make` the newest message, without calling it yet. `bytes` is the memory
    /// that `make` holds. The first reader calls it, on the thread that creates the reader's task.
    /// If it gives no message, that reader gets the one before.
    ///
    /// Returns `false`, and the result must be emitted as usual, unless all of these hold:
    ///
    /// - `O` is one message, perhaps in an `Option` or a `Result`.
    /// - Something reads its newest, and nothing triggers on it, watches it or keeps its history.
    /// - Fewer than 256 messages and 16 MiB are waiting to be made.
    /// - The reaction is enabled.
    #[must_use]
    pub fn offer(&self, bytes: usize, make: impl FnOnce() -> O + Send + 'static) -> bool {
        let maker = &self.maker;
        ReactionHandle(maker.reaction.clone()).is_enabled()
            && O::defer(&self.outlets, Offer { maker, bytes }, || Ok(Some(make())))
    }
}

/// A result on its way through [`Output::defer`].
pub struct Offer<'a> {
    maker: &'a Arc<Maker>,
    bytes: usize,
}

impl Offer<'_> {
    pub(super) fn shelve<T: Message, M: Into<Arc<T>>>(
        self,
        route: &Route<T>,
        make: impl FnOnce() -> Result<Option<M>, BoxError> + Send + 'static,
    ) -> bool {
        if !route.is_only_a_co_message() {
            return false;
        }
        let maker = self.maker.clone();
        let recipe = move || match catch_unwind(AssertUnwindSafe(make)) {
            Ok(Ok(message)) => Ok(message.map(|message| message.into() as Shared)),
            Ok(Err(error)) => Err(maker.complaint(|| error)),
            Err(panic) => Err(maker.complaint(|| resume_unwind(panic))),
        };
        let entry = Entry::unmade(self.maker.source, self.bytes, Box::new(recipe));
        route.store.defer(entry)
    }
}

impl Maker {
    fn complaint(self: Arc<Self>, fail: impl FnOnce() -> BoxError + 'static) -> Complaint {
        Box::new(move || {
            (self.on_failure)();
            if let Some(reaction) = self.reaction.get() {
                let mut outbox = Outbox::new();
                reaction.answer_for(|_| Err(fail()), None, &mut outbox);
                reaction.plant.scheduler.submit(&mut outbox);
            }
        })
    }
}

impl<O: Output> fmt::Debug for Deferral<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deferral").finish_non_exhaustive()
    }
}
