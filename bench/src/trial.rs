//! Runs a plant until its measurement is done.

use crate::Samples;
use nuclear_ros::{Builder, PowerPlant};
use std::sync::mpsc;
use std::thread;
use stopwatch::Stopwatch;

/// A stopwatch that ends the trial when it has all its samples.
pub(crate) struct Timekeeper {
    stopwatch: Stopwatch,
    results: mpsc::Sender<Result<Vec<f64>, &'static str>>,
}

impl Timekeeper {
    #[inline]
    pub(crate) fn wants_more(&mut self, steps: u64) -> bool {
        let more = self.stopwatch.wants_more(steps);
        if !more {
            self.end(Ok(self.stopwatch.samples().collect()));
        }
        more
    }

    pub(crate) fn fail(&self, cause: &'static str) {
        self.end(Err(cause));
    }

    fn end(&self, result: Result<Vec<f64>, &'static str>) {
        // Nobody is listening if the trial has ended already.
        let _ = self.results.send(result);
    }
}

/// Runs the reactors that `install` adds, one of which takes the timekeeper.
pub(crate) fn run(
    stopwatch: Stopwatch,
    install: impl FnOnce(Builder, Timekeeper) -> Builder,
) -> Samples {
    let (results, result) = mpsc::channel();
    let timekeeper = Timekeeper { stopwatch, results };
    let plant = install(PowerPlant::builder().workers(2), timekeeper).build()?;

    let handle = plant.handle().clone();
    let waiter = thread::spawn(move || {
        let result = result.recv();
        handle.shutdown();
        result.unwrap_or(Err("the plant was stopped before the last sample"))
    });
    plant.run()?;
    Ok(waiter.join().expect("the waiter does not panic")?)
}
