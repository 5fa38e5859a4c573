//! `Nearest`: the co-message closest in time to the trigger.

use super::{Around, DEFAULT_HISTORY, Timeline};
use crate::extend::{Cause, Declaration, Input, Value};
use crate::{DropReason, Message};
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

/// The `T` whose stamp is nearest to the trigger's, or to the present if the trigger has none: the
/// joint angles when the frame was taken. A tie goes to the earlier.
///
/// It chooses among the last `HISTORY` messages, so that must cover the trigger's delay. The task
/// is made at once, unless the binding says to [`wait`](crate::Binding::wait) for later messages.
/// [`MaxAge`](crate::MaxAge) limits how far off the nearest may be.
///
/// ```
/// # use nuclear_ros::{Message, Nearest, Time, Trigger};
/// # #[derive(Message)] #[message(stamp = self.taken_at)] struct Image { taken_at: Time }
/// # #[derive(Message)] struct Bearing(f32);
/// #[derive(Message)]
/// #[message(stamp = self.read_at)]
/// struct Head {
///     read_at: Time,
///     pan: f32,
/// }
///
/// # struct Detector;
/// impl Detector {
///     fn detect(&self, image: Trigger<Image>, head: Nearest<Head>) -> Bearing {
///         Bearing(head.pan)
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Nearest<T, const HISTORY: usize = DEFAULT_HISTORY> {
    message: Arc<T>,
    gap: Duration,
}

impl<T, const HISTORY: usize> Nearest<T, HISTORY> {
    /// Wraps a message, to call a reaction from a test.
    pub fn new(message: T) -> Self {
        let (message, gap) = (Arc::new(message), Duration::ZERO);
        Self { message, gap }
    }

    /// Sets the [`gap`](Self::gap), which [`new`](Self::new) leaves at zero.
    #[must_use]
    pub fn with_gap(self, gap: Duration) -> Self {
        Self { gap, ..self }
    }

    /// How far the message's stamp is from the trigger's.
    pub fn gap(&self) -> Duration {
        self.gap
    }

    /// The message itself, to keep or to pass on without a copy.
    pub fn to_arc(&self) -> Arc<T> {
        self.message.clone()
    }
}

impl<T, const HISTORY: usize> Deref for Nearest<T, HISTORY> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.message
    }
}

impl<T: Message, const HISTORY: usize> Input for Nearest<T, HISTORY> {
    type State = Timeline<T>;

    fn bind(declaration: &mut Declaration) -> Timeline<T> {
        Timeline::new(declaration, HISTORY)
    }

    fn fetch(timeline: &Timeline<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        let (moment, around) = timeline.around(cause)?;
        let (stamp, message) = match around {
            Around::Between(before, after) if after.0 - moment < moment - before.0 => after,
            Around::Between(nearest, _) | Around::Beside(nearest) => nearest,
        };
        let gap = stamp.abs_diff(moment);
        Ok(Self { message, gap })
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(self.to_arc().into());
        keep(Value::Duration(self.gap));
    }
}
