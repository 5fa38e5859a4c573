//! Where conversions run, on real threads.

use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, ThreadId};
use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Topic};
use nuclear_ros::msg::std_msgs::Int32;
use nuclear_ros::{Emit, Message, PowerPlant, Priority, Reactions, Reactor, Trigger};

use crate::network::{Network, Number};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Message)]
struct Tick;

/// Answers each tick with a number, and reports the thread that it did so on.
struct Counter(Sender<ThreadId>);

impl Reactor for Counter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|counter: &mut Self, _: Trigger<Tick>| {
            counter.0.send(thread::current().id()).unwrap();
            Number(1)
        });
    }
}

/// Runs a counter and the bridge on one worker. `test` gets a function that ticks, and waits for
/// the counter to answer.
fn with_one_worker(bridge: Bridge, test: impl FnOnce(&dyn Fn() -> ThreadId)) {
    let (report, answered) = channel();
    let builder = PowerPlant::builder().workers(1).without_signals();
    let ticks: Emit<Tick> = builder.emitter();
    let plant = builder
        .install(Counter(report))
        .install(bridge)
        .build()
        .unwrap();
    let handle = plant.handle().clone();
    let running = thread::spawn(|| plant.run());
    test(&|| {
        ticks.send(Tick);
        answered.recv_timeout(PATIENCE).unwrap()
    });
    handle.shutdown();
    running.join().unwrap().unwrap();
}

#[test]
fn a_stuck_conversion_holds_up_neither_the_emitter_nor_another_topic() {
    let network = Network::default();
    let _listeners = [network.importer("stuck"), network.importer("other")];
    let (release, released) = channel::<()>();
    let (report, converting) = channel();
    let (report_other, other_converted) = channel();
    let released = Mutex::new(released);
    let stuck = move |number: &Number| {
        _ = report.send(());
        _ = released.lock().unwrap().recv();
        Int32::from(number)
    };
    let other = move |number: &Number| {
        report_other.send(()).unwrap();
        Int32::from(number)
    };

    let bridge = network
        .bridge()
        .export_with("stuck", stuck)
        .export_with("other", other);
    with_one_worker(bridge, |tick| {
        tick();
        converting.recv_timeout(PATIENCE).unwrap();
        for _ in 0..100 {
            other_converted.recv_timeout(PATIENCE).unwrap();
            tick();
        }
        drop(release);
    });
}

#[test]
fn an_export_with_a_priority_runs_on_the_plants_own_worker() {
    let network = Network::default();
    let _listener = network.importer("n");
    let (report, converted_on) = channel();
    let convert = move |number: &Number| {
        report.send(thread::current().id()).unwrap();
        Int32::from(number)
    };
    let topic = Topic::new("n").priority(Priority::Normal);
    with_one_worker(network.bridge().export_with(topic, convert), |tick| {
        let worker = tick();
        assert_eq!(converted_on.recv_timeout(PATIENCE), Ok(worker));
    });
}
