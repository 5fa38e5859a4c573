//! Plays things at their time, and holds the virtual clock to a multiple of real time.

use std::thread;
use std::time::{Duration, Instant};

use nuclear_ros_core::extend::TriggerSource;
use nuclear_ros_core::{Clock, Time};

/// How often the clock is held back, on that clock.
pub(crate) const PERIOD: Duration = Duration::from_millis(4);
/// The longest sleep, so that a slow replay can be stopped.
const NAP: Duration = Duration::from_millis(50);

pub(crate) struct Pace {
    rate: f64,
    began: Instant,
}

impl Pace {
    pub(crate) fn new(rate: f64) -> Self {
        let began = Instant::now();
        Self { rate, began }
    }

    /// Sleeps until `played` is due, or until `give_up` says so.
    pub(crate) fn wait(&self, played: Duration, give_up: impl Fn() -> bool) {
        let due = Duration::try_from_secs_f64(played.as_secs_f64() / self.rate);
        let due = due.unwrap_or(Duration::MAX);
        while let Some(left) = due.checked_sub(self.began.elapsed())
            && !give_up()
        {
            thread::sleep(left.min(NAP));
        }
    }
}

/// Triggers a reaction at the timer time `due`, or now if that has come.
pub(crate) fn fire_at(cue: &TriggerSource, due: Time, clock: &Clock) {
    if due <= clock.timer_time() {
        cue.fire();
    } else {
        let own = cue.clone();
        cue.schedule(due, move |_, outbox| {
            own.fire_into((), outbox);
            None
        });
    }
}
