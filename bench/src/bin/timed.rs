//! Runs one of the cases that measure time, for `bench/run`.

use nuclear_ros_bench::{
    chain::{self, Statistics},
    fan_out, idle, inline,
};
use std::error::Error;
use stopwatch::{Request, Stopwatch};

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    let stopwatch = Stopwatch::new(request.plan);
    let samples = match (&*request.case, &*request.variant) {
        ("chain", "two_workers") => chain::run(stopwatch),
        ("chain_allocating", "two_workers") => chain::run_allocating(stopwatch),
        ("chain_measured", "two_workers") => chain::run_with(stopwatch, Statistics::On),
        ("chain_measured_before", "two_workers") => {
            chain::run_with(stopwatch, Statistics::SwitchedOff)
        }
        ("inline", "two_workers") => inline::run(stopwatch),
        ("fan_out_empty", "two_workers") => fan_out::run(stopwatch, 0),
        ("fan_out_4mb", "two_workers") => fan_out::run(stopwatch, 4 << 20),
        ("idle", "two_workers") => idle::run(request.plan),
        _ => Err(request.unknown()),
    };
    stopwatch::report(samples?);
    Ok(())
}
