//! A timer runs a reaction. A sample is how far the time between two runs is from the period.

use crate::paced::{Log, Logbook, Ticker};
use crate::{Arrivals, trial};
use stopwatch::{Plan, now_ns};

/// Runs the case.
pub fn run(plan: Plan) -> Arrivals {
    let logbook = Logbook::new(plan);
    let mut intervals = Intervals::new(plan, logbook.log());
    let (ticker, finish) = Ticker::new(plan, move |number| intervals.tick(number));
    trial::run_during(trial::plant().install(ticker), |_| finish())?;
    Ok(logbook.arrivals())
}

/// Logs the error of each interval. The first begins when this is made, and so is for the warm-up.
pub(crate) struct Intervals {
    period_ns: u64,
    last_ns: u64,
    log: Log,
}

impl Intervals {
    pub(crate) fn new(plan: Plan, log: Log) -> Self {
        Self {
            period_ns: plan.period().as_nanos() as u64,
            last_ns: now_ns(),
            log,
        }
    }

    pub(crate) fn tick(&mut self, number: u64) {
        let now_ns = now_ns();
        let interval_ns = now_ns - std::mem::replace(&mut self.last_ns, now_ns);
        self.log.note(number, interval_ns.abs_diff(self.period_ns));
    }
}
