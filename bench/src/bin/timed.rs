//! Runs one of the cases that measure time, for `bench/run`.

use nuclear_ros_bench::chain::{self, Statistics};
use nuclear_ros_bench::{
    Arrivals, Samples, co_messages, cross_thread, fan_out, floor, idle, inline, payload,
    period_error, throughput, timer_to_callback, zero_copy,
};
use std::error::Error;
use stopwatch::{Request, Stopwatch};

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    if let Some(samples) = free_running(&request) {
        stopwatch::report(samples?);
    } else {
        let arrivals = paced(&request).ok_or_else(|| request.unknown())?;
        stopwatch::report_paced(request.plan, &arrivals?);
    }
    Ok(())
}

fn free_running(request: &Request) -> Option<Samples> {
    let plan = request.plan;
    let stopwatch = Stopwatch::new(plan);
    Some(match (&*request.case, &*request.variant) {
        ("chain", "two_workers") => chain::run(stopwatch),
        ("chain_allocating", "two_workers") => chain::run_allocating(stopwatch),
        ("chain_measured", "two_workers") => chain::run_with(stopwatch, Statistics::On),
        ("chain_measured_before", "two_workers") => {
            chain::run_with(stopwatch, Statistics::SwitchedOff)
        }
        ("inline", "two_workers") => inline::run(stopwatch),
        ("co_messages", "two_workers") => co_messages::run(stopwatch),
        ("throughput_1", "one_worker") => throughput::run(plan, 1),
        ("throughput_2", "two_workers") => throughput::run(plan, 2),
        ("zero_copy", "two_workers") => zero_copy::run(plan),
        ("idle", "two_workers") => idle::run(plan),
        _ => return None,
    })
}

fn paced(request: &Request) -> Option<Arrivals> {
    let plan = request.plan;
    Some(match (&*request.case, &*request.variant) {
        ("timer_to_callback", "two_workers") => timer_to_callback::run(plan),
        ("cross_thread", "two_workers") => cross_thread::run(plan),
        ("cross_thread_spin", "two_workers") => cross_thread::run_spinning(plan),
        ("period_error", "two_workers") => period_error::run(plan),
        (_, "two_workers") => match request.parameter("payload_") {
            Some(bytes) => payload::run(plan, bytes),
            None => fan_out::run(plan, request.parameter("fan_out_")?),
        },
        ("cross_thread", "bare") => floor::cross_thread(plan),
        ("cross_thread_spin", "bare") => floor::cross_thread_spin(plan),
        ("period_error", "bare") => floor::period_error(plan),
        _ => return None,
    })
}
