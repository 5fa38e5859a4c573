//! The small cases under criterion, for comparing a change with the run before it.

use criterion::{Criterion, criterion_main};
use nuclear_ros_bench::{Samples, chain, co_messages, inline};
use std::time::Duration;
use stopwatch::{Plan, Stopwatch};

/// The case's own stopwatch does the timing, which leaves out starting and stopping the plant.
fn bench(criterion: &mut Criterion, name: &str, case: fn(Stopwatch) -> Samples) {
    criterion.bench_function(name, |bencher| {
        bencher.iter_custom(|steps| {
            let plan = Plan {
                warm_up: 0,
                samples: 1,
                steps,
            };
            let samples = case(Stopwatch::new(plan)).expect("the case runs to its end");
            Duration::from_secs_f64(samples[0] * 1e-9 * steps as f64)
        });
    });
}

fn dispatch() {
    let criterion = &mut Criterion::default().configure_from_args();
    bench(criterion, "chain", chain::run);
    bench(criterion, "inline", inline::run);
    bench(criterion, "co_messages", co_messages::run);
}

criterion_main!(dispatch);
