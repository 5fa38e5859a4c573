//! What triggered a task that is being made.

use crate::reaction::Parcel;
use crate::{Message, Source, Time};
use std::num::NonZeroU32;
use std::sync::Arc;

/// Identifies an installed reactor within its plant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReactorId(pub(crate) NonZeroU32);

/// Who emitted a message.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sender {
    pub(crate) reactor: Option<ReactorId>,
    pub(crate) source: Source,
}

impl Sender {
    pub(crate) const OUTSIDE: Self = Self {
        reactor: None,
        source: Source::NONE,
    };
}

/// What triggered the task that is being made. Preconditions see it first, then each input in turn.
///
/// Its data is an `Arc<T>` for a message `T`, a [`Stage`](super::Stage) for a stage, or whatever a
/// [`TriggerSource`](super::TriggerSource) was fired with.
pub struct Cause {
    data: Option<Parcel>,
    sender: Sender,
    stamp: Option<Time>,
    pub(crate) source: Source,
}

impl Cause {
    pub(crate) fn new(data: impl Send + 'static) -> Self {
        Self {
            data: Some(Parcel::new(data)),
            sender: Sender::OUTSIDE,
            stamp: None,
            source: Source::NONE,
        }
    }

    #[inline]
    pub(crate) fn message<T: Message>(message: Arc<T>, sender: Sender) -> Self {
        Self {
            stamp: message.stamp(),
            data: Some(Parcel::new(message)),
            sender,
            source: Source::NONE,
        }
    }

    /// The data, if it is a `D` and has not been taken.
    pub fn data<D: 'static>(&self) -> Option<&D> {
        self.data.as_ref()?.get()
    }

    /// Takes the data, if it is a `D` and has not been taken.
    #[inline]
    pub fn take<D: 'static>(&mut self) -> Option<D> {
        let opened = self.data.take()?.open();
        opened.map_err(|other| self.data = Some(other)).ok()
    }

    /// The source that the task works in, and reads its co-messages from.
    #[inline]
    pub fn source(&self) -> Source {
        self.source
    }

    /// The source that the triggering message came from.
    #[inline]
    pub fn origin(&self) -> Source {
        self.sender.source
    }

    /// The reactor that emitted the triggering message.
    pub fn emitter(&self) -> Option<ReactorId> {
        self.sender.reactor
    }

    /// The triggering message's stamp.
    pub fn stamp(&self) -> Option<Time> {
        self.stamp
    }

    /// Moves the cause out, for a precondition that ignores it now and
    /// [resumes](super::TriggerSource::resume) it later.
    #[must_use]
    pub fn detach(&mut self) -> Self {
        let data = self.data.take();
        Self { data, ..*self }
    }
}
