//! `Last`: a window of recent messages.

use crate::extend::{Cause, Declaration, History, Input, Value};
use crate::{DropReason, Message, Trigger, With};
use std::ops::Deref;
use std::sync::Arc;

/// The last `N` messages emitted when the task was created, oldest first, as a slice.
///
/// `Last<N, Trigger<T>>` runs on each `T`, and `Last<N, With<T>>` is a co-message. The window is
/// shorter at first, and never empty. It includes messages whose own tasks were dropped. Where
/// two threads emit at once, or a task has [waited](crate::Binding::wait), it may reach past the trigger.
///
/// ```
/// # use nuclear_ros::{Last, Message, Trigger};
/// # #[derive(Message)] struct Button { down: bool }
/// # #[derive(Message)] struct Pressed;
/// # struct Debouncer;
/// impl Debouncer {
///     fn debounce(&self, samples: Last<3, Trigger<Button>>) -> Option<Pressed> {
///         (samples.is_full() && samples.iter().all(|button| button.down)).then_some(Pressed)
///     }
/// }
///
/// let bouncing = [true, false, true].map(|down| Trigger::new(Button { down }));
/// assert!(Debouncer.debounce(Last::new(bouncing)).is_none());
/// ```
#[derive(Debug)]
pub struct Last<const N: usize, W>(Box<[W]>);

impl<const N: usize, W> Last<N, W> {
    /// The last `N` of `messages`, to call a reaction from a test.
    ///
    /// # Panics
    /// If there are none.
    pub fn new(messages: impl IntoIterator<Item = W>) -> Self {
        let mut messages = Vec::from_iter(messages);
        messages.drain(..messages.len().saturating_sub(N));
        assert!(!messages.is_empty(), "a window is never empty");
        Self(messages.into())
    }

    /// The newest message.
    pub fn newest(&self) -> &W {
        &self.0[self.0.len() - 1]
    }

    /// Whether there are `N` messages yet.
    pub fn is_full(&self) -> bool {
        self.0.len() == N
    }

    fn read<T: Message>(history: &History<T>, cause: &Cause) -> Result<Self, DropReason>
    where
        W: From<Arc<T>>,
    {
        const { assert!(N > 0, "`Last` needs a window of at least one message") };
        let window: Box<[W]> = history.inspect(cause.source(), |messages| {
            messages.newest(N).map(|it| it.to_arc().into()).collect()
        });
        match window.is_empty() {
            true => Err(DropReason::Missing(T::name())),
            false => Ok(Self(window)),
        }
    }
}

impl<const N: usize, W> Deref for Last<N, W> {
    type Target = [W];

    fn deref(&self) -> &[W] {
        &self.0
    }
}

impl<const N: usize, T: Message> Input for Last<N, Trigger<T>> {
    type State = History<T>;

    fn bind(declaration: &mut Declaration) -> History<T> {
        declaration.trigger_on::<T>();
        declaration.retain(N)
    }

    fn fetch(history: &History<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        Self::read(history, cause)
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        self.iter().for_each(|message| message.values(keep));
    }
}

impl<const N: usize, T: Message> Input for Last<N, With<T>> {
    type State = History<T>;

    fn bind(declaration: &mut Declaration) -> History<T> {
        declaration.read(N)
    }

    fn fetch(history: &History<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        Self::read(history, cause)
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        self.iter().for_each(|message| message.values(keep));
    }
}
