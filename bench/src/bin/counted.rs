//! Counts the allocations in a hop, for `bench/run`. Counting would slow the timed cases.

use nuclear_ros_bench::chain;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;
use std::error::Error;
use stopwatch::{Request, Stopwatch};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn allocations() -> u64 {
    let stats = ALLOCATOR.stats();
    (stats.allocations + stats.reallocations) as u64
}

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    let samples = match (&*request.case, &*request.variant) {
        ("allocations", "two_workers") => {
            chain::run_allocating(Stopwatch::counting(request.plan, allocations))
        }
        _ => Err(request.unknown()),
    };
    stopwatch::report(samples?);
    Ok(())
}
