//! `Interpolated`: a co-message as it would have been at the trigger's moment.

use super::{Around, DEFAULT_HISTORY, Timeline};
use crate::extend::{Cause, Declaration, Input, Value};
use crate::{DropReason, Message};
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

/// A message that can be blended with a later one.
#[diagnostic::on_unimplemented(note = "implement `Interpolate` for it, or take `Nearest<{Self}>`")]
pub trait Interpolate: Message {
    /// The value that is `fraction` of the way from this one to `later`, with `0 < fraction < 1`.
    fn interpolate(&self, later: &Self, fraction: f64) -> Self;
}

/// A `T` blended from the two whose stamps lie on either side of the trigger's.
///
/// It never extrapolates. With no message on one side, it is the nearest on the other: bind with
/// [`wait`](crate::Binding::wait) to give the later one time to arrive. Otherwise it is like
/// [`Nearest`](crate::Nearest).
///
/// ```
/// # use nuclear_ros::{Interpolate, Message, Time};
/// #[derive(Message)]
/// #[message(stamp = self.read_at)]
/// struct Head {
///     read_at: Time,
///     pan: f64,
/// }
///
/// impl Interpolate for Head {
///     fn interpolate(&self, later: &Self, fraction: f64) -> Self {
///         Self {
///             read_at: self.read_at + (later.read_at - self.read_at).mul_f64(fraction),
///             pan: self.pan + (later.pan - self.pan) * fraction,
///         }
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Interpolated<T, const HISTORY: usize = DEFAULT_HISTORY> {
    value: Arc<T>,
    gap: Duration,
}

impl<T, const HISTORY: usize> Interpolated<T, HISTORY> {
    /// Wraps a message, to call a reaction from a test.
    pub fn new(message: T) -> Self {
        let (value, gap) = (Arc::new(message), Duration::ZERO);
        Self { value, gap }
    }

    /// Sets the [`gap`](Self::gap), which [`new`](Self::new) leaves at zero.
    #[must_use]
    pub fn with_gap(self, gap: Duration) -> Self {
        Self { gap, ..self }
    }

    /// How far the nearest emitted message's stamp is from the trigger's.
    pub fn gap(&self) -> Duration {
        self.gap
    }
}

impl<T, const HISTORY: usize> Deref for Interpolated<T, HISTORY> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Interpolate, const HISTORY: usize> Input for Interpolated<T, HISTORY> {
    type State = Timeline<T>;

    fn bind(declaration: &mut Declaration) -> Timeline<T> {
        Timeline::new(declaration, HISTORY)
    }

    fn fetch(timeline: &Timeline<T>, cause: &mut Cause) -> Result<Self, DropReason> {
        let (moment, around) = timeline.around(cause)?;
        let (value, gap) = match around {
            Around::Beside((stamp, message)) => (message, stamp.abs_diff(moment)),
            Around::Between((from, earlier), (to, later)) => {
                let fraction = (moment - from).div_duration_f64(to - from);
                let blend = earlier.interpolate(&later, fraction);
                (Arc::new(blend), (moment - from).min(to - moment))
            }
        };
        Ok(Self { value, gap })
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(self.value.clone().into());
        keep(Value::Duration(self.gap));
    }
}
