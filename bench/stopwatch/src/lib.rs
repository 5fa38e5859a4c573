//! The one way in which every benchmark program is told what to run, and timed.
//!
//! `bench/run` starts `PROGRAM CASE VARIANT WARM_UP SAMPLES STEPS` and reads one figure per sample
//! from its standard output. `stopwatch.hpp`, beside this crate, does the same for the C++ peers.

mod paced;
mod throughput;

pub use paced::{paced_samples, report_paced};
pub use throughput::{RINGS, throughput_samples};

use rustix::time::{ClockId, clock_gettime};
use std::error::Error;
use std::time::Duration;

/// What `bench/run` asks of a program.
#[derive(Debug)]
pub struct Request {
    /// The case to run, such as `chain`.
    pub case: String,
    /// How the system is set up, such as `two_workers`.
    pub variant: String,
    /// How much to measure.
    pub plan: Plan,
}

impl Request {
    /// Reads the request from the command line.
    pub fn from_args() -> Result<Self, Box<dyn Error>> {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let [case, variant, warm_up, samples, steps] = <[String; 5]>::try_from(arguments)
            .map_err(|_| "expected the arguments CASE VARIANT WARM_UP SAMPLES STEPS")?;
        let plan = Plan {
            warm_up: warm_up.parse()?,
            samples: samples.parse()?,
            steps: steps.parse()?,
        };
        Ok(Self {
            case,
            variant,
            plan,
        })
    }

    /// The number that follows `prefix` in the case's name: 8 for `fan_out_` in `fan_out_8`.
    pub fn parameter(&self, prefix: &str) -> Option<usize> {
        self.case.strip_prefix(prefix)?.parse().ok()
    }

    /// The error for a case or variant that the program does not have.
    pub fn unknown(&self) -> Box<dyn Error> {
        format!("no case {} with variant {}", self.case, self.variant).into()
    }
}

/// How much to measure.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// Samples that are taken first and thrown away.
    pub warm_up: usize,
    /// Samples that are reported.
    pub samples: usize,
    /// Steps (hops, emits) in one sample. In a paced case, the period in microseconds.
    pub steps: u64,
}

impl Plan {
    /// How many messages a paced case sends.
    pub fn messages(self) -> u64 {
        (self.warm_up + self.samples) as u64
    }

    /// The time between a paced case's messages.
    pub fn period(self) -> Duration {
        Duration::from_micros(self.steps)
    }
}

/// Nanoseconds on `CLOCK_MONOTONIC`, which all processes of a machine share.
#[inline]
pub fn now_ns() -> u64 {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Reads a rising meter at the two ends of each sample, and nowhere between.
#[derive(Debug)]
pub struct Stopwatch {
    plan: Plan,
    meter: fn() -> u64,
    next_reading: u64,
    /// Steps done, and what the meter showed then.
    readings: Vec<(u64, u64)>,
}

impl Stopwatch {
    /// Measures nanoseconds per step, on the monotonic clock.
    pub fn new(plan: Plan) -> Self {
        Self::counting(plan, now_ns)
    }

    /// Measures how far `meter` rises per step.
    pub fn counting(plan: Plan, meter: fn() -> u64) -> Self {
        Self {
            plan,
            meter,
            next_reading: 0,
            readings: Vec::with_capacity(plan.warm_up + plan.samples + 1),
        }
    }

    /// Notes that `steps` steps are done in all, and says whether more are wanted.
    ///
    /// Pass a count that the messages carried, so that only work that was delivered is counted.
    #[inline]
    pub fn wants_more(&mut self, steps: u64) -> bool {
        steps < self.next_reading || self.read(steps)
    }

    #[cold]
    fn read(&mut self, steps: u64) -> bool {
        self.readings.push((steps, (self.meter)()));
        self.next_reading = steps + self.plan.steps;
        self.readings.len() <= self.plan.warm_up + self.plan.samples
    }

    /// The mean cost of a step in each sample after the warm-up.
    pub fn samples(&self) -> impl Iterator<Item = f64> {
        self.readings
            .array_windows()
            .skip(self.plan.warm_up)
            .map(|[start, end]| (end.1 - start.1) as f64 / (end.0 - start.0) as f64)
    }
}

/// Hands `samples` to `bench/run`.
pub fn report(samples: impl IntoIterator<Item = f64>) {
    for sample in samples {
        println!("{sample}");
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn samples_are_means_per_step_after_the_warm_up() {
        thread_local!(static SPENT: Cell<u64> = const { Cell::new(0) });
        let plan = Plan {
            warm_up: 1,
            samples: 2,
            steps: 4,
        };
        let mut stopwatch = Stopwatch::counting(plan, || SPENT.get());

        let mut steps = 0;
        for cost_of_two_steps in [900, 900, 2, 6, 10, 10] {
            assert!(stopwatch.wants_more(steps));
            SPENT.set(SPENT.get() + cost_of_two_steps);
            steps += 2;
        }

        assert!(!stopwatch.wants_more(steps));
        assert_eq!(stopwatch.samples().collect::<Vec<_>>(), [2.0, 5.0]);
    }
}
