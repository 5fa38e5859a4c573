//! Mirrors that a file or an override changes, and maximum rates.

use std::fs;
use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Qos, RosArgs, Topic};
use nuclear_ros::config::{ConfigError, Layers, Settings, Value};
use nuclear_ros::msg::std_msgs::Int32;
use nuclear_ros::{Builder, PowerPlant, Priority};
use tempfile::TempDir;

use crate::network::{Network, Node, Number};

const MILLISECOND: Duration = Duration::from_millis(1);

fn plant_with_file(yaml: &str) -> (Builder, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bridge.yaml"), yaml).unwrap();
    let layers = Layers::empty().folder(folder.path()).unwatched();
    (PowerPlant::builder().provide(layers), folder)
}

fn set(node: &mut Node, name: &str, yaml: &str) -> Result<(), ConfigError> {
    let value: Value = yaml.parse().unwrap();
    let settings = Settings::of(node.plant.handle());
    let result = settings.set("a test", [(format!("bridge.{name}"), value)]);
    node.plant.settle();
    result
}

#[test]
fn a_file_moves_one_mirror_and_turns_off_another_from_the_start() {
    let network = Network::default();
    let latched = Topic::new("cmd/vel").qos(Qos::reliable(1).latched());
    let mut commander = network.exporter(latched.clone());
    commander.send([5]);
    let (mut old, mut new) = (network.importer("n"), network.importer("moved"));

    let (builder, _folder) =
        plant_with_file("exports:\n  n: {topic: moved}\nimports:\n  cmd_vel: {enabled: false}\n");
    let bridge = network.bridge().export::<Number, Int32>("n");
    let mut node = Node::within(builder, bridge.import::<Int32, Number>(latched));
    commander.send([6]);
    node.send([1]);
    assert_eq!(
        (node.heard(), old.heard(), new.heard()),
        (vec![1], vec![], vec![1])
    );
}

#[test]
fn a_parameter_on_the_command_line_outranks_the_file() {
    let network = Network::default();
    let (args, _) = RosArgs::split(["--ros-args", "-p", "bridge.exports.n.topic:=b"]).unwrap();
    let (builder, _folder) = plant_with_file("exports:\n  n: {topic: a}\n");
    let (mut a, mut b) = (network.importer("a"), network.importer("b"));
    let bridge = network.bridge().ros_args(args);
    Node::within(builder, bridge.export::<Number, Int32>("n")).send([1]);
    assert_eq!((a.heard(), b.heard()), (vec![], vec![1]));
}

#[test]
fn an_edit_applies_while_running_and_leaves_other_mirrors_alone() {
    let network = Network::default();
    let (builder, folder) = plant_with_file("");
    let both = network
        .bridge()
        .import::<Int32, Number>("a")
        .import::<Int32, Number>("b");
    let mut node = Node::within(builder, both);
    let mut a = network.exporter("a");
    let mut b = network.exporter("b");

    let edit = "imports:\n  a:\n    enabled: off\n";
    fs::write(folder.path().join("bridge.yaml"), edit).unwrap();
    Settings::of(node.plant.handle()).reload().unwrap();
    b.send([1]);
    node.plant.settle();
    a.send([2]);
    b.send([3]);
    assert_eq!(node.heard(), [1, 3]);
    // With the subscription gone, the other node no longer even converts.
    assert_eq!(
        a.counts(),
        ["export /a: 0 in all, 0 dropped, 0 malformed, 0 failed"]
    );
}

#[test]
fn an_import_is_turned_on_moved_and_turned_off() {
    let network = Network::default();
    let mut node = network.importer(Topic::new("a").disabled());
    let (mut a, mut b) = (network.exporter("a"), network.exporter("b"));
    for (name, value, expected) in [
        ("enabled", "true", &[1][..]),
        ("topic", "b", &[2]),
        ("enabled", "false", &[]),
    ] {
        set(&mut node, &format!("imports.a.{name}"), value).unwrap();
        a.send([1]);
        b.send([2]);
        assert_eq!(node.heard(), expected, "{name}: {value}");
    }
    assert_eq!(
        node.counts(),
        ["import /b: 2 in all, 0 dropped, 0 malformed, 0 failed"]
    );
}

#[test]
fn a_change_of_qos_cures_a_mismatch() {
    let network = Network::default();
    let mut talker = network.exporter(Topic::new("n").qos(Qos::best_effort(1)));
    let mut node = network.importer("n");
    talker.send([1]);
    set(&mut node, "imports.n.qos.reliable", "false").unwrap();
    talker.send([2]);
    assert_eq!(node.heard(), [2]);
    assert!(node.counts()[0].ends_with("1 mismatched"));
}

#[test]
fn a_priority_decides_which_import_is_converted_first() {
    let network = Network::default();
    let first = Topic::new("a").priority(Priority::Normal);
    let both = network
        .bridge()
        .import::<Int32, Number>(first)
        .import::<Int32, Number>("b");
    let (mut node, mut a, mut b) = (
        Node::new(both),
        network.exporter("a"),
        network.exporter("b"),
    );
    for (priority, expected) in [("high", [2, 1]), ("bridge", [1, 2])] {
        set(&mut node, "imports.b.priority", priority).unwrap();
        a.send([1]);
        b.send([2]);
        assert_eq!(node.heard(), expected);
    }
}

#[test]
fn a_latched_export_that_is_turned_on_late_has_its_newest_message() {
    let network = Network::default();
    let latched = Topic::new("n").qos(Qos::reliable(1).latched());
    let mut node = network.exporter(latched.clone().disabled());
    node.send([1, 2]);
    assert_eq!(network.importer(latched.clone()).heard(), [0; 0]);
    set(&mut node, "exports.n.enabled", "true").unwrap();
    assert_eq!(network.importer(latched).heard(), [2]);
}

#[test]
fn every_declared_setting_is_listed() {
    let qos = Qos::best_effort(3).deadline(250 * MILLISECOND);
    let topic = Topic::new("~/n")
        .qos(qos)
        .max_rate(2.5)
        .priority(Priority::High);
    let node = Network::default().exporter(topic);
    let settings = Settings::of(node.plant.handle());
    let get = |name: &str| {
        settings
            .get(&format!("bridge.exports.n.{name}"))
            .unwrap()
            .value
    };
    for (name, yaml) in [
        ("topic", "~/n"),
        ("max_rate", "2.5"),
        ("priority", "high"),
        ("qos.reliable", "false"),
        ("qos.depth", "3"),
        ("qos.deadline", "0.25"),
    ] {
        assert_eq!(get(name), yaml.parse().unwrap());
    }
}

#[test]
fn a_bad_override_is_refused_with_the_reason_and_changes_nothing() {
    let network = Network::default();
    let (mut node, mut listener) = (network.exporter("n"), network.importer("n"));
    for (name, value, reason) in [
        (
            "exports.n.topic",
            "no spaces",
            "`no spaces` is not a valid topic",
        ),
        ("exports.n.qos.depth", "0", "must be from 1 to 10000"),
        ("exports.n.max_rate", "-1", "must be zero or more"),
        ("exports.n.max_rate", "1e-30", "maximum rate of /n"),
        ("exports.n.priority", "urgent", "urgent"),
        (
            "exports.m.enabled",
            "false",
            "there is no export m, only [n]",
        ),
    ] {
        let refusal = set(&mut node, name, value).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
    node.send([1]);
    assert_eq!(listener.heard(), [1]);
}

#[test]
fn a_fault_in_the_file_fails_the_build_with_its_line() {
    let (builder, _folder) = plant_with_file("imports:\n  n:\n    max_rat: 5\n");
    let bridge = Network::default().bridge().import::<Int32, Number>("n");
    let error = builder.install(bridge).stepped().unwrap_err().to_string();
    assert!(
        error.contains("bridge.yaml line 3") && error.contains("max_rate"),
        "{error}"
    );
}

#[test]
fn a_rate_that_is_no_number_fails_the_build() {
    let topic = Topic::new("n").max_rate(f64::NAN);
    let bridge: Bridge = Network::default().bridge().import::<Int32, Number>(topic);
    let error = PowerPlant::builder()
        .install(bridge)
        .stepped()
        .unwrap_err()
        .to_string();
    assert!(error.contains("the maximum rate of /n"), "{error}");
}

#[test]
fn a_maximum_rate_passes_the_newest_at_each_period_in_either_direction() {
    for (exported, imported) in [(10.0, 0.0), (0.0, 10.0)] {
        let network = Network::default();
        let mut talker = network.exporter(Topic::new("n").max_rate(exported));
        let mut listener = network.importer(Topic::new("n").max_rate(imported));
        for number in 1..=500 {
            talker.send([number]);
            talker.plant.advance(MILLISECOND);
            listener.plant.advance(MILLISECOND);
        }
        assert_eq!(listener.heard(), [1, 100, 200, 300, 400, 500]);
        let counts = [talker.counts(), listener.counts()].concat().join("\n");
        assert!(counts.contains("500 in all, 0 dropped, 0 malformed, 0 failed, 494 throttled"));
    }
}

#[test]
fn a_message_that_waits_for_its_time_is_still_exported_at_shutdown() {
    let network = Network::default();
    let mut listener = network.importer("n");
    let mut talker = network.exporter("n");
    set(&mut talker, "exports.n.max_rate", "0.1").unwrap();
    (1..=3).for_each(|number| talker.send([number]));
    talker.plant.shutdown().unwrap();
    assert_eq!(listener.heard(), [1, 3]);
}
