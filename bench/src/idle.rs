//! A plant with nothing to do. A step is a millisecond, and a sample is a percentage of one core.

use crate::trial::{self, Timekeeper};
use crate::{Samples, chain};
use rustix::time::{ClockId, clock_gettime};
use std::thread;
use std::time::{Duration, Instant};
use stopwatch::{Plan, Stopwatch};

const NANOSECONDS_PER_STEP: f64 = 1e6;

/// Runs the case.
pub fn run(plan: Plan) -> Samples {
    let stopwatch = Stopwatch::counting(plan, process_cpu_nanoseconds);
    let busy_nanoseconds = trial::run(stopwatch, |plant, timekeeper| {
        let _never_sent = plant.emitter::<chain::Count<1>>();
        thread::spawn(move || watch(timekeeper, Duration::from_millis(plan.steps)));
        chain::install_relays(plant)
    })?;
    let percent = |busy| 100.0 * busy / NANOSECONDS_PER_STEP;
    Ok(busy_nanoseconds.into_iter().map(percent).collect())
}

/// Keeps time from outside the plant, which so has not even a timer to serve.
fn watch(mut timekeeper: Timekeeper, sample_time: Duration) {
    let start = Instant::now();
    while timekeeper.wants_more(start.elapsed().as_millis() as u64) {
        thread::sleep(sample_time);
    }
}

fn process_cpu_nanoseconds() -> u64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
