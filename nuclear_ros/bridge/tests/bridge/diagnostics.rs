//! `/diagnostics`.

use std::time::Duration;

use nuclear_ros::bridge::Topic;
use nuclear_ros::msg::diagnostic_msgs::{DiagnosticArray, DiagnosticStatus};
use nuclear_ros::msg::std_msgs::{Bool, Int32};
use nuclear_ros::{Message, PowerPlant, Reactions, Reactor, Trigger, With};

use crate::network::{Network, Node, Number};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Message)]
struct Pose;

struct Walker;

impl Reactor for Walker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.will_emit::<Pose>();
        reactions.on(|_: &Self| ()).named("step").at_rate(20.0);
        let aim = |_: &Self, _: Trigger<Number>, _: With<Pose>| ();
        reactions.on(aim).named("aim");
    }
}

fn walker(network: &Network) -> Node {
    let bridge = network.bridge().diagnostics();
    let builder = PowerPlant::builder().install(Walker);
    Node::within(builder, bridge.export::<Number, Int32>("numbers"))
}

/// The level of the status with this name, and its value for `key`.
fn read<'a>(report: &'a DiagnosticArray, name: &str, key: &str) -> (u8, &'a str) {
    let status = report.status.iter().find(|it| it.name == name).unwrap();
    let value = status.values.iter().find(|it| it.key == key).unwrap();
    (status.level, &value.value)
}

#[test]
fn each_second_brings_rates_drops_and_the_counts_of_mirrors() {
    let network = Network::default();
    let mut reports = network.listener::<DiagnosticArray>("/diagnostics");
    let (mut node, _reader) = (walker(&network), network.importer("numbers"));
    node.send([1, 2, 3]);
    node.plant.advance(2 * SECOND);

    let [first, second] = &reports.heard()[..] else {
        panic!("expected two reports");
    };
    let (ok, warn) = (DiagnosticStatus::OK, DiagnosticStatus::WARN);
    let (step, aim) = ("node: Walker::step", "node: Walker::aim");
    assert_eq!(read(second, step, "rate (Hz)"), (ok, "20.0"));
    assert_ne!(read(second, step, "waiting max (ms)").1, "0.0000");
    assert_eq!(read(first, aim, "dropped: no Pose"), (warn, "3"));
    assert_eq!(read(second, aim, "dropped: no Pose"), (ok, "3"));
    assert_eq!(read(second, "node: export /numbers", "total"), (ok, "3"));
}

#[test]
fn a_mismatch_is_a_warning_and_throttling_is_not() {
    let network = Network::default();
    let mut reports = network.listener::<DiagnosticArray>("/diagnostics");
    let slow = Topic::new("numbers").max_rate(1.0);
    let mut node = Node::new(network.bridge().diagnostics().export::<Number, Int32>(slow));
    let _reader = network.importer("numbers");
    node.send([1, 2, 3]);
    node.plant.advance(SECOND);
    let _wrong = network.listener::<Bool>("numbers");
    node.plant.advance(SECOND);

    let (heard, export) = (reports.heard(), "node: export /numbers");
    let (ok, warn) = (DiagnosticStatus::OK, DiagnosticStatus::WARN);
    assert_eq!(read(&heard[0], export, "throttled"), (ok, "2"));
    assert_eq!(read(&heard[1], export, "mismatches"), (warn, "1"));
}

#[test]
fn tasks_are_measured_only_while_someone_subscribes_or_the_program_asked() {
    let network = Network::default();
    let node = walker(&network);
    let plant = node.plant.handle();
    for asked in [false, true] {
        assert!(!plant.is_measuring());
        let _measuring = asked.then(|| plant.measure());
        let reports = network.listener::<DiagnosticArray>("/diagnostics");
        assert!(plant.is_measuring());
        drop(reports);
        assert_eq!(plant.is_measuring(), asked);
    }
}
