//! `With`: a co-message.

use super::shared::holds_a_message;
use crate::extend::{Cause, Declaration, History, Input, Value};
use crate::{DropReason, Message};
use std::sync::Arc;

/// A co-message: the newest `T` when the task was created. It never makes the reaction run.
///
/// Until there is a `T`, the reaction's tasks are dropped and counted, unless the parameter is an
/// `Option<With<T>>`. A co-message is never older than one that caused the trigger.
///
/// ```
/// # use nuclear_ros::{Message, Trigger, With};
/// # #[derive(Message)] struct Ball { bearing: f32 }
/// # #[derive(Message)] struct Head { pan: f32 }
/// # #[derive(Message)] struct Target(f32);
/// # struct Tracker;
/// impl Tracker {
///     fn locate(&self, ball: Trigger<Ball>, head: With<Head>) -> Target {
///         Target(head.pan + ball.bearing)
///     }
/// }
///
/// let target = Tracker.locate(Trigger::new(Ball { bearing: 0.5 }), With::new(Head { pan: 1.0 }));
/// assert_eq!(target.0, 1.5);
/// ```
pub struct With<T>(Arc<T>);

holds_a_message!(With);

impl<T: Message> Input for With<T> {
    type State = History<T>;

    fn bind(declaration: &mut Declaration) -> History<T> {
        declaration.read(1)
    }

    #[inline]
    fn fetch(history: &History<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        history.newest(cause.source()).map(Self)
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(self.to_arc().into());
    }
}
