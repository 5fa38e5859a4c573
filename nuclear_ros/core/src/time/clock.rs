//! Real and virtual time.

use super::{Time, nanos};
use crate::plant::Plant;
use crate::sync::Mutex;
use std::sync::{Arc, PoisonError, RwLock, Weak};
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
    is_simulated: bool,
    line: RwLock<Line>,
    /// To wake when the line changes.
    plants: Mutex<Vec<Weak<Plant>>>,
    /// To call when the time of day has been set back.
    on_rewind: Mutex<Vec<Weak<dyn Rewind>>>,
}

/// Something that holds stamps, which mean nothing once the clock is set back.
pub(crate) trait Rewind: Send + Sync {
    fn rewind(&self);
}

/// What becomes of pending timers when a [`Clock`] jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeTravel {
    /// They move with the clock, and have as long left as before.
    Relative,
    /// They stay where they are, so those that the clock passes fire at once, in order.
    Absolute,
    /// They stay where they are, and the clock goes no further than the first.
    Nearest,
}

/// Timer time as a linear function of the machine's monotonic time.
#[derive(Clone, Copy, Debug)]
struct Line {
    anchor: Instant,
    at_anchor: Time,
    rate: f64,
    /// Nanoseconds by which the time of day is ahead of timer time.
    offset: i64,
    rewinds: u64,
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

    fn new(is_simulated: bool, offset: i64) -> Self {
        let line = RwLock::new(Line {
            anchor: Instant::now(),
            at_anchor: Time::ZERO,
            rate: 1.0,
            offset,
            rewinds: 0,
        });
        let plants = Mutex::default();
        Self(Arc::new(Shared {
            is_simulated,
            line,
            plants,
            on_rewind: Mutex::default(),
        }))
    }

    /// Whether this is a [`simulated`](Self::simulated) clock.
    pub fn is_simulated(&self) -> bool {
        self.0.is_simulated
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

    /// Sets the time of day, forwards or back, for every plant on this clock.
    ///
    /// After a jump back, [`Nearest`](crate::Nearest) and [`Interpolated`](crate::Interpolated) see
    /// only the messages that were emitted since.
    pub fn travel(&self, to: Time, timers: TimeTravel) {
        let plants = self.plants();
        let first_timers = plants
            .iter()
            .filter_map(|plant| plant.scheduler.first_timer());
        let limit = (timers == TimeTravel::Nearest)
            .then(|| first_timers.min())
            .flatten();
        let mut went_back = false;
        self.change(|line| {
            let target = Time::from_nanos(to.as_nanos().saturating_sub(line.offset));
            went_back = target < line.at_anchor;
            line.rewinds += u64::from(went_back);
            match timers {
                TimeTravel::Relative => {
                    line.offset = to.as_nanos().saturating_sub(line.at_anchor.as_nanos());
                }
                // A timer that is overdue does not pull the clock back.
                _ => {
                    line.at_anchor =
                        limit.map_or(target, |limit| target.min(limit.max(line.at_anchor)));
                }
            }
        });
        if went_back {
            let holders = self.0.on_rewind.lock().clone();
            let holders = holders.iter().filter_map(Weak::upgrade);
            holders.for_each(|holder| holder.rewind());
        }
    }

    /// How often [`travel`](Self::travel) has set the time of day back. Whatever keeps a history by
    /// stamp should start afresh when this changes.
    pub fn rewinds(&self) -> u64 {
        self.line().rewinds
    }

    pub(crate) fn on_rewind(&self, holder: Weak<dyn Rewind>) {
        let mut holders = self.0.on_rewind.lock();
        holders.retain(|holder| holder.strong_count() > 0);
        holders.push(holder);
    }

    /// Makes a real clock run at `rate` times real time. At zero only [`travel`](Self::travel) moves
    /// it. A virtual clock has no rate, and ignores this.
    ///
    /// # Panics
    /// If the rate is negative or not finite.
    pub fn set_rate(&self, rate: f64) {
        assert!(
            rate >= 0.0 && rate.is_finite(),
            "a clock's rate must be zero or more, found {rate}"
        );
        self.change(|line| line.rate = rate);
    }

    /// Anchors the line at this moment, and lets `change` at it.
    fn change(&self, change: impl FnOnce(&mut Line)) {
        let mut line = self.0.line.write().unwrap_or_else(PoisonError::into_inner);
        line.at_anchor = self.read(&line);
        line.anchor = Instant::now();
        change(&mut line);
        drop(line);
        self.plants()
            .iter()
            .for_each(|plant| plant.scheduler.clock_changed());
    }

    pub(crate) fn attach(&self, plant: &Arc<Plant>) {
        let mut plants = self.0.plants.lock();
        plants.retain(|plant| plant.strong_count() > 0);
        plants.push(Arc::downgrade(plant));
    }

    fn plants(&self) -> Vec<Arc<Plant>> {
        self.0
            .plants
            .lock()
            .iter()
            .filter_map(Weak::upgrade)
            .collect()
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
        debug_assert!(self.is_simulated());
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
        if self.is_simulated() {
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
