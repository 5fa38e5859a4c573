//! `Trigger`: run on each message of a type.

use super::shared::holds_a_message;
use crate::extend::{Cause, Declaration, History, Input, Value};
use crate::scheduler::Held;
use crate::{DropReason, Message};

/// Runs the reaction on each `T` that is emitted, and dereferences to that message.
///
/// Several triggers mean *any of*: each emit runs the reaction with the newest of the other types,
/// once all have been seen. An `Option<Trigger<T>>` triggers too, and need not have been seen.
///
/// ```
/// # use nuclear_ros::{Message, Trigger};
/// # #[derive(Message)] struct Battery { volts: f32 }
/// # #[derive(Message)] struct Alarm;
/// # struct Monitor;
/// impl Monitor {
///     fn check(&self, battery: Trigger<Battery>) -> Option<Alarm> {
///         (battery.volts < 10.5).then_some(Alarm)
///     }
/// }
///
/// assert!(Monitor.check(Trigger::new(Battery { volts: 9.9 })).is_some());
/// ```
pub struct Trigger<T>(Held<T>);

holds_a_message!(Trigger);

impl<T> Trigger<T> {
    #[inline]
    pub(crate) fn of(message: Held<T>) -> Self {
        Self(message)
    }
}

impl<T: Message> Input for Trigger<T> {
    type State = History<T>;

    fn bind(declaration: &mut Declaration) -> History<T> {
        declaration.trigger_on()
    }

    #[inline]
    fn fetch(history: &History<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        match cause.take_message() {
            Some(message) => Ok(Self(message)),
            None => history.newest(cause.source()).map(Self::from),
        }
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(self.to_arc().into());
    }
}
