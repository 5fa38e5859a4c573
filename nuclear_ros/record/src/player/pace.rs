//! Holds the virtual clock to a multiple of real time.

use std::thread;
use std::time::{Duration, Instant};

/// How often the clock is held back, on that clock.
pub(super) const PERIOD: Duration = Duration::from_millis(4);
/// The longest sleep, so that a slow replay can be stopped.
const NAP: Duration = Duration::from_millis(50);

pub(super) struct Pace {
    rate: f64,
    began: Instant,
}

impl Pace {
    pub(super) fn new(rate: f64) -> Self {
        let began = Instant::now();
        Self { rate, began }
    }

    /// Sleeps until `played` is due, or until `give_up` says so.
    pub(super) fn wait(&self, played: Duration, give_up: impl Fn() -> bool) {
        let due = Duration::try_from_secs_f64(played.as_secs_f64() / self.rate);
        let due = due.unwrap_or(Duration::MAX);
        while let Some(left) = due.checked_sub(self.began.elapsed())
            && !give_up()
        {
            thread::sleep(left.min(NAP));
        }
    }
}
