//! The cases run to their end on real worker threads, so the benchmark does not rot unnoticed.

use nuclear_ros_bench::{Samples, chain, fan_out, inline};
use stopwatch::{Plan, Stopwatch};

fn assert_gives_every_sample(case: fn(Stopwatch) -> Samples) {
    let plan = Plan {
        warm_up: 1,
        samples: 3,
        steps: 16,
    };
    assert_eq!(case(Stopwatch::new(plan)).unwrap().len(), plan.samples);
}

#[test]
fn the_count_goes_round_the_ring() {
    assert_gives_every_sample(chain::run);
}

#[test]
fn every_inline_emit_is_delivered_before_it_returns() {
    assert_gives_every_sample(inline::run);
}

#[test]
fn every_frame_reaches_all_readers() {
    assert_gives_every_sample(|stopwatch| fan_out::run(stopwatch, 64));
}
