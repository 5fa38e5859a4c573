//! Instants on a plant's clock, and the clock itself.

mod clock;

pub(crate) use clock::Rewind;
pub use clock::{Clock, TimeTravel};

use crate::DropReason;
use crate::extend::{Cause, Declaration, Input, Value};
use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::time::Duration;

/// An instant on a plant's [`Clock`], in nanoseconds since 1970 (or since a virtual clock began).
///
/// Arithmetic saturates. As a reaction's parameter, it is the time at which the task was created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// The epoch, where a virtual clock starts.
    pub const ZERO: Self = Self(0);

    /// The instant `nanos` after the epoch.
    pub const fn from_nanos(nanos: i64) -> Self {
        Self(nanos)
    }

    /// Nanoseconds since the epoch.
    pub const fn as_nanos(self) -> i64 {
        self.0
    }

    /// Seconds since the epoch.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / 1e9
    }

    /// The distance between two instants, whichever comes first.
    pub const fn abs_diff(self, other: Self) -> Duration {
        Duration::from_nanos(self.0.abs_diff(other.0))
    }
}

pub(crate) fn nanos(duration: Duration) -> i64 {
    duration.as_nanos().try_into().unwrap_or(i64::MAX)
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(nanos(duration)))
    }
}

impl AddAssign<Duration> for Time {
    fn add_assign(&mut self, duration: Duration) {
        *self = *self + duration;
    }
}

impl SubAssign<Duration> for Time {
    fn sub_assign(&mut self, duration: Duration) {
        *self = *self - duration;
    }
}

impl Sub<Duration> for Time {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(nanos(duration)))
    }
}

/// The time since `earlier`, or zero if that is later.
impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.abs_diff(earlier.min(self))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let size = self.abs_diff(Self::ZERO);
        write!(f, "{sign}{}.{:09}", size.as_secs(), size.subsec_nanos())
    }
}

impl Input for Time {
    type State = Clock;

    fn bind(declaration: &mut Declaration) -> Clock {
        declaration.plant().clock().clone()
    }

    fn fetch(clock: &Clock, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(clock.now())
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(Value::Time(*self));
    }
}
