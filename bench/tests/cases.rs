//! The cases run to their end on real worker threads, so the benchmark does not rot unnoticed.

use nuclear_ros_bench::{
    Arrivals, chain, co_messages, cross_thread, fan_out, floor, inline, payload, period_error,
    throughput, timer_to_callback, zero_copy,
};
use stopwatch::{Plan, Stopwatch};

const PLAN: Plan = Plan {
    warm_up: 1,
    samples: 3,
    steps: 16,
};

const PACED: Plan = Plan {
    warm_up: 2,
    samples: 3,
    steps: 1000,
};

#[track_caller]
fn assert_each_arrives_once(arrivals: Arrivals) {
    let mut numbers: Vec<u64> = arrivals.unwrap().iter().map(|it| it.0).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, [0, 1, 2, 3, 4]);
}

#[test]
fn the_count_goes_round_the_ring() {
    assert_eq!(chain::run(Stopwatch::new(PLAN)).unwrap().len(), 3);
}

#[test]
fn every_inline_emit_is_delivered_before_it_returns() {
    assert_eq!(inline::run(Stopwatch::new(PLAN)).unwrap().len(), 3);
}

#[test]
fn each_trigger_comes_with_its_own_rounds_co_messages() {
    assert_eq!(co_messages::run(Stopwatch::new(PLAN)).unwrap().len(), 3);
}

#[test]
fn all_rings_finish_on_one_worker_or_two() {
    for workers in [1, 2] {
        assert_eq!(throughput::run(PLAN, workers).unwrap().len(), 3);
    }
}

#[test]
fn every_frame_reaches_all_readers() {
    assert_eq!(zero_copy::run(PLAN).unwrap().len(), 3);
}

#[test]
fn each_message_from_a_timer_is_logged_once() {
    assert_each_arrives_once(timer_to_callback::run(PACED));
    assert_each_arrives_once(payload::run(PACED, 4096));
    assert_each_arrives_once(fan_out::run(PACED, 8));
    assert_each_arrives_once(period_error::run(PACED));
}

#[test]
fn each_message_from_another_thread_is_logged_once() {
    assert_each_arrives_once(cross_thread::run(PACED));
    assert_each_arrives_once(cross_thread::run_spinning(PACED));
}

#[test]
fn the_floor_loses_nothing() {
    assert_each_arrives_once(floor::cross_thread(PACED));
    assert_each_arrives_once(floor::cross_thread_spin(PACED));
    assert_each_arrives_once(floor::period_error(PACED));
}
