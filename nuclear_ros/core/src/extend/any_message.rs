//! A message whose type is not known until the program runs.

use crate::{BoxError, Layout, Message, Source, Time};
use std::any::Any;
use std::fmt::{self, Debug};
use std::sync::Arc;

/// A message of any type, for tools that show or save it. Clones share the message, and are equal.
#[derive(Clone)]
pub struct AnyMessage {
    pub(crate) message: Shared,
    pub(crate) source: Source,
}

impl AnyMessage {
    /// Wraps a message from no source in particular.
    pub fn new<T: Message>(message: Arc<T>) -> Self {
        let source = Source::NONE;
        Self { message, source }
    }

    /// Says where it came from.
    #[must_use]
    pub fn with_source(self, source: Source) -> Self {
        Self { source, ..self }
    }

    /// Where it came from, if that was said.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Its [`Message::name`].
    pub fn name(&self) -> &'static str {
        self.message.name()
    }

    /// Its [`Message::stamp`].
    pub fn stamp(&self) -> Option<Time> {
        self.message.stamp()
    }

    /// Its [`Message::as_debug`].
    pub fn as_debug(&self) -> Option<&dyn Debug> {
        self.message.as_debug()
    }

    /// Appends its bytes to `buffer` and says what they are, unless it has no [codec](Message::CODEC).
    pub fn encode(&self, buffer: &mut Vec<u8>) -> Option<Result<Layout, BoxError>> {
        self.message.encode(buffer)
    }

    /// The message, if it is a `T`.
    pub fn downcast<T: Message>(&self) -> Option<Arc<T>> {
        let message: Arc<dyn Any + Send + Sync> = self.message.clone();
        message.downcast().ok()
    }
}

impl PartialEq for AnyMessage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.message, &other.message) && self.source == other.source
    }
}

impl Eq for AnyMessage {}

/// Only the name, since the message may be an image.
impl Debug for AnyMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyMessage").field(&self.name()).finish()
    }
}

/// A message of any type.
pub(crate) type Shared = Arc<dyn Erased>;

/// Gives a message from the route of `T` its type again.
#[inline]
pub(crate) fn typed<T: Message>(message: Shared) -> Arc<T> {
    let message: Arc<dyn Any + Send + Sync> = message;
    message.downcast().expect("a route carries one type")
}

pub(crate) trait Erased: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn stamp(&self) -> Option<Time>;
    fn as_debug(&self) -> Option<&dyn Debug>;
    fn encode(&self, buffer: &mut Vec<u8>) -> Option<Result<Layout, BoxError>>;
}

impl<T: Message> Erased for T {
    fn name(&self) -> &'static str {
        <T as Message>::name()
    }

    fn stamp(&self) -> Option<Time> {
        Message::stamp(self)
    }

    fn as_debug(&self) -> Option<&dyn Debug> {
        Message::as_debug(self)
    }

    fn encode(&self, buffer: &mut Vec<u8>) -> Option<Result<Layout, BoxError>> {
        let codec = T::CODEC?;
        Some(codec.encode(self, buffer).map(|()| codec.layout()))
    }
}
