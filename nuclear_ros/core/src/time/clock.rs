//! Real and virtual time.

use super::{Time, nanos};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant, SystemTime};

/// A plant's source of time. Clones share it, so several plants can run on one clock.
///
/// It has two hands. [`now`](Self::now) is the time of day, which stamps use.
/// [`timer_time`](Self::timer_time) is what timers count. They move together, except in a
/// relative time travel, which leaves the second alone.
#[derive(Clone, Debug)]
pub struct Clock(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    is_virtual: bool,
    line: RwLock<Line>,
}

/// Timer time as a linear function of the machine's monotonic time.
#[derive(Clone, Copy, Debug)]
struct Line {
    anchor: Instant,
    at_anchor: Time,
    rate: f64,
    /// Nanoseconds by which the time of day is ahead of timer time.
    offset: i64,
}

impl Clock {
    /// Monotonic time, set once from the system's time of day. It does not follow later changes
    /// to that.
    pub fn real() -> Self {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self::new(false, nanos(since_epoch))
    }

    /// Virtual time, which starts at [`Time::ZERO`] and moves only when no task is ready.
    ///
    /// One thread runs all tasks, and they take no time, so a run without outside input is the
    /// same every time.
    pub fn simulated() -> Self {
        Self::new(true, 0)
    }

    fn new(is_virtual: bool, offset: i64) -> Self {
        let line = RwLock::new(Line {
            anchor: Instant::now(),
            at_anchor: Time::ZERO,
            rate: 1.0,
            offset,
        });
        Self(Arc::new(Shared { is_virtual, line }))
    }

    /// Whether this is a [`simulated`](Self::simulated) clock.
    pub fn is_virtual(&self) -> bool {
        self.0.is_virtual
    }

    /// The time of day.
    pub fn now(&self) -> Time {
        let line = self.line();
        let now = self.read(&line).as_nanos();
        Time::from_nanos(now.saturating_add(line.offset))
    }

    /// The time that timers count, from zero when the clock was made.
    pub fn timer_time(&self) -> Time {
        self.read(&self.line())
    }

    /// The timer time at which the time of day is `time`.
    pub(crate) fn to_timer_time(&self, time: Time) -> Time {
        Time::from_nanos(time.as_nanos().saturating_sub(self.line().offset))
    }

    /// How long a thread sleeps until timer time is `due`: zero if it has come, and `None` if the
    /// clock is stopped short of it.
    pub(crate) fn sleep_until(&self, due: Time) -> Option<Duration> {
        let line = self.line();
        match due - self.read(&line) {
            left if left.is_zero() || line.rate == 1.0 => Some(left),
            left => Duration::try_from_secs_f64(left.as_secs_f64() / line.rate).ok(),
        }
    }

    /// Moves a virtual clock forwards to timer time `due`.
    pub(crate) fn advance_to(&self, due: Time) {
        debug_assert!(self.is_virtual());
        let mut line = self.0.line.write().unwrap_or_else(PoisonError::into_inner);
        line.at_anchor = line.at_anchor.max(due);
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn line(&self) -> Line {
        *self.0.line.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, line: &Line) -> Time {
        if self.is_virtual() {
            return line.at_anchor;
        }
        let real = line.anchor.elapsed();
        if line.rate == 1.0 {
            return line.at_anchor + real;
        }
        let scaled = Duration::try_from_secs_f64(real.as_secs_f64() * line.rate);
        line.at_anchor + scaled.unwrap_or(Duration::MAX)
    }
}
