//! `in_source`, `per_source` and `BySource`: one message type from several sources.

use crate::extend::{Cause, Declaration, History, Input, Value};
use crate::{Binding, DropReason, Message, Source};
use std::sync::Arc;

impl Binding<'_> {
    /// Makes the reaction work in one [`Source`].
    pub fn in_source(self, source: impl Into<Source>) -> Self {
        self.declare(|declaration| declaration.set_source(source.into()))
    }

    /// Makes each task work in the [`Source`] of its trigger, so that one reaction serves two
    /// cameras as if each had its own.
    ///
    /// Co-messages come from that source, and outputs go on from it. [`single`](Self::single),
    /// [`buffer`](Self::buffer) and [`keep_newest`](Self::keep_newest) count each source apart, so a
    /// fast one cannot crowd out a slow one.
    pub fn per_source(self) -> Self {
        self.declare(Declaration::set_per_source)
    }
}

/// A co-message from each [`Source`] that has emitted one: the other half of a stereo pair, say.
#[derive(Debug)]
pub struct BySource<T>(Vec<(Source, Arc<T>)>);

impl<T> BySource<T> {
    /// Wraps messages, to call a reaction from a test.
    pub fn new(messages: impl IntoIterator<Item = (Source, T)>) -> Self {
        let share = |(source, message)| (source, Arc::new(message));
        Self(messages.into_iter().map(share).collect())
    }

    /// The newest message from `source`.
    pub fn get(&self, source: impl Into<Source>) -> Option<&T> {
        let source = source.into();
        self.iter()
            .find_map(|(own, message)| (own == source).then_some(message))
    }

    /// Each source with its newest message.
    pub fn iter(&self) -> impl Iterator<Item = (Source, &T)> {
        self.0.iter().map(|(source, message)| (*source, &**message))
    }
}

impl<T: Message> Input for BySource<T> {
    type State = History<T>;

    fn bind(declaration: &mut Declaration) -> History<T> {
        declaration.read(1)
    }

    fn fetch(history: &History<T>, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(Self(history.newest_by_source()))
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        for (source, message) in &self.0 {
            keep(Value::Source(*source));
            keep(message.clone().into());
        }
    }
}
