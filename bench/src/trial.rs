//! Runs a plant until its measurement is done.

use crate::Samples;
use nuclear_ros::{Builder, PlantHandle, PowerPlant};
use std::error::Error;
use std::sync::mpsc;
use std::thread;
use stopwatch::Stopwatch;

/// Why there are no samples after a signal.
pub const STOPPED_EARLY: &str = "the plant was stopped before the last sample";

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
    run_during(install(plant(), timekeeper), move |_| {
        result.recv().unwrap_or(Err(STOPPED_EARLY))
    })
}

/// A plant with default settings, and two workers on any machine.
pub fn plant() -> Builder {
    PowerPlant::builder().workers(2).stop_on_failure()
}

/// Runs the plant for as long as `errand` takes on a thread outside it, and gives its result.
pub fn run_during<T: Send + 'static>(
    plant: Builder,
    errand: impl FnOnce(&PlantHandle) -> Result<T, &'static str> + Send + 'static,
) -> Result<T, Box<dyn Error>> {
    let plant = plant.build()?;
    let handle = plant.handle().clone();
    let outsider = thread::spawn(move || {
        let result = errand(&handle);
        handle.shutdown();
        result
    });
    plant.run()?;
    Ok(outsider.join().expect("the errand does not panic")?)
}
