//! `MaxAge`: refuse a message that is too old.

use super::require_stamp;
use crate::extend::{Cause, Declaration, Input, Value};
use crate::{Clock, DropReason, Interpolate, Interpolated, Message, Nearest, Trigger, With};
use std::ops::Deref;
use std::time::Duration;

/// The input `I`, if it is no more than `MILLISECONDS` old. Otherwise the task is dropped and
/// counted, or an `Option` around this is `None`.
///
/// The age of a [`With`] or a [`Trigger`] is from its stamp to the task's creation. That of a
/// [`Nearest`] or an [`Interpolated`] is its gap from the trigger's stamp. Both count either way,
/// so a message from before the clock was set back does not stay fresh.
///
/// ```
/// # use nuclear_ros::{MaxAge, Message, Time, With};
/// # #[derive(Message)] #[message(stamp = self.seen_at)] struct Ball { seen_at: Time, bearing: f32 }
/// # #[derive(Message)] enum Look { At(f32), Around }
/// # struct Head;
/// impl Head {
///     fn track(&self, ball: Option<MaxAge<500, With<Ball>>>) -> Look {
///         ball.map_or(Look::Around, |ball| Look::At(ball.bearing))
///     }
/// }
/// ```
#[derive(Debug)]
pub struct MaxAge<const MILLISECONDS: u64, I>(I);

impl<const MILLISECONDS: u64, I> MaxAge<MILLISECONDS, I> {
    /// Wraps an input, to call a reaction from a test.
    pub fn new(input: I) -> Self {
        Self(input)
    }
}

impl<const MILLISECONDS: u64, I> Deref for MaxAge<MILLISECONDS, I> {
    type Target = I;

    fn deref(&self) -> &I {
        &self.0
    }
}

/// An input that has an age.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no age",
    note = "`MaxAge` goes round `With`, `Trigger`, `Nearest` or `Interpolated`, and `Option` goes outside it"
)]
pub trait Aged: Input {
    type Message: Message;

    fn age(&self, clock: &Clock) -> Duration;
}

fn since_stamp(message: &impl Message, clock: &Clock) -> Duration {
    message
        .stamp()
        .map_or(Duration::MAX, |stamp| clock.now().abs_diff(stamp))
}

impl<T: Message> Aged for With<T> {
    type Message = T;

    fn age(&self, clock: &Clock) -> Duration {
        since_stamp(&**self, clock)
    }
}

impl<T: Message> Aged for Trigger<T> {
    type Message = T;

    fn age(&self, clock: &Clock) -> Duration {
        since_stamp(&**self, clock)
    }
}

impl<T: Message, const HISTORY: usize> Aged for Nearest<T, HISTORY> {
    type Message = T;

    fn age(&self, _: &Clock) -> Duration {
        self.gap()
    }
}

impl<T: Interpolate, const HISTORY: usize> Aged for Interpolated<T, HISTORY> {
    type Message = T;

    fn age(&self, _: &Clock) -> Duration {
        self.gap()
    }
}

impl<const MILLISECONDS: u64, I: Aged> Input for MaxAge<MILLISECONDS, I> {
    type State = (I::State, Clock);

    fn bind(declaration: &mut Declaration) -> Self::State {
        require_stamp::<I::Message>(declaration);
        (I::bind(declaration), declaration.plant().clock().clone())
    }

    fn fetch((state, clock): &Self::State, cause: &mut Cause) -> Result<Self, DropReason> {
        let input = I::fetch(state, cause)?;
        match input.age(clock) <= Duration::from_millis(MILLISECONDS) {
            true => Ok(Self(input)),
            false => Err(DropReason::Stale(I::Message::name())),
        }
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        self.0.values(keep);
    }
}
