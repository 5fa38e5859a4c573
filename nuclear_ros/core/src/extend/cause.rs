//! What triggered a task that is being made.

use crate::scheduler::{Held, Parcel};
use crate::{Message, Source, Time};
use std::any::{Any, TypeId};
use std::fmt;
use std::num::NonZeroU32;
use std::sync::Arc;

/// Identifies an installed reactor within its plant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReactorId(pub(crate) NonZeroU32);

/// A message type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageType {
    name: &'static str,
    data: TypeId,
}

impl MessageType {
    pub(super) fn of<T: Message>() -> Self {
        Self {
            name: T::name(),
            data: TypeId::of::<Arc<T>>(),
        }
    }

    /// Its [`Message::name`].
    pub fn name(self) -> &'static str {
        self.name
    }
}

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

pub(crate) type Memo = Arc<dyn Any + Send + Sync>;

/// What triggered the task that is being made. Preconditions see it first, then each input in turn.
///
/// Its data is an `Arc<T>` for a message `T`, a [`Stage`](super::Stage) for a stage, or whatever a
/// [`TriggerHandle`](super::TriggerHandle) was fired with.
pub struct Cause {
    data: Parcel,
    sender: Sender,
    stamp: Option<Time>,
    resumed: bool,
    pub(crate) memo: Option<Memo>,
    pub(crate) source: Source,
}

impl Cause {
    #[inline(always)]
    pub(crate) fn new(data: impl Send + 'static) -> Self {
        let mut cause = Self::of(Sender::OUTSIDE, None);
        cause.data.put(data);
        cause
    }

    /// A cause whose message is still to be put in.
    #[inline]
    pub(crate) fn of(sender: Sender, stamp: Option<Time>) -> Self {
        Self {
            data: Parcel::empty(),
            sender,
            stamp,
            resumed: false,
            memo: None,
            source: Source::NONE,
        }
    }

    #[inline]
    pub(crate) fn put_message<T: Message>(&mut self, message: Held<T>) {
        self.data.put_message(message);
    }

    #[inline]
    pub(crate) fn take_message<T: Message>(&mut self) -> Option<Held<T>> {
        self.data.take_message()
    }

    /// The data, if it is a `D` and has not been taken.
    pub fn data<D: 'static>(&self) -> Option<&D> {
        self.data.get()
    }

    /// Takes the data, if it is a `D` and has not been taken.
    #[inline]
    pub fn take<D: 'static>(&mut self) -> Option<D> {
        self.data.take()
    }

    /// For a precondition: attaches a value to this one task. Its inputs find it here, and its
    /// result and hooks through [`CurrentTask::with_memo`](crate::CurrentTask::with_memo). It is
    /// dropped with the task, or with the cause if no task is made.
    pub fn set_memo(&mut self, memo: Arc<impl Any + Send + Sync>) {
        self.memo = Some(memo);
    }

    /// The memo, if it is an `M`.
    pub fn memo<M: Any>(&self) -> Option<&M> {
        self.memo.as_ref()?.downcast_ref()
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
    pub fn emitted_by(&self) -> Option<ReactorId> {
        self.sender.reactor
    }

    /// The triggering message's stamp.
    pub fn stamp(&self) -> Option<Time> {
        self.stamp
    }

    /// Gives a trigger that has no stamp the moment that its inputs are to be aligned to.
    pub fn stamp_if_missing(&mut self, moment: impl FnOnce() -> Time) {
        self.stamp.get_or_insert_with(moment);
    }

    /// Moves the cause out, for a precondition that ignores it now and
    /// [resumes](super::TriggerHandle::resume) it later.
    #[must_use]
    pub fn detach(&mut self) -> Self {
        let data = std::mem::replace(&mut self.data, Parcel::empty());
        Self {
            data,
            resumed: true,
            memo: self.memo.take(),
            ..*self
        }
    }

    /// Whether the cause was [detached](Self::detach) before.
    pub fn is_resumed(&self) -> bool {
        self.resumed
    }

    /// Whether the data is a message of this type.
    pub fn is(&self, message: MessageType) -> bool {
        self.data.contents_type() == Some(message.data)
    }
}

impl fmt::Debug for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cause").finish_non_exhaustive()
    }
}
