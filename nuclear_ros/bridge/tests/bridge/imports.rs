use nuclear_ros::bridge::{Qos, Topic};
use nuclear_ros::msg::std_msgs::Int32;
use nuclear_ros::{Failure, Message, PowerPlant, Probe, Reactions, Reactor, Source, Trigger, With};

use crate::network::{Network, Node, Number};

#[test]
fn an_import_is_a_co_message_like_any_other() {
    #[derive(Message)]
    struct Gain(i32);
    #[derive(Message)]
    struct Scaled(i32);
    struct Scaler;

    impl Reactor for Scaler {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|_: &Self, n: Trigger<Number>, gain: With<Gain>| Scaled(n.0 * gain.0));
        }
    }

    let (network, scaled) = (Network::default(), Probe::<Scaled>::new());
    let bridge = network
        .bridge()
        .import_with("gain", |gain: Int32| Gain(gain.data));
    let mut node = Node::within(
        PowerPlant::builder()
            .install(Scaler)
            .install(scaled.clone()),
        bridge,
    );
    network.exporter("gain").send([2, 10]);
    node.plant.settle();
    node.send([7]);
    assert_eq!(
        Vec::from_iter(scaled.take().iter().map(|scaled| scaled.0)),
        [70]
    );
}

#[test]
fn a_type_that_is_imported_and_exported_does_not_echo() {
    let network = Network::default();
    let both_ways = || {
        let bridge = network.bridge().import::<Int32, Number>("n");
        Node::new(bridge.export::<Number, Int32>("n"))
    };
    let (mut a, mut b) = (both_ways(), both_ways());
    a.send([1]);
    assert_eq!((a.heard(), b.heard()), (vec![1], vec![1]));
    b.send([2]);
    assert_eq!((a.heard(), b.heard()), (vec![2], vec![2]));
    assert_eq!((a.heard(), b.heard()), (vec![], vec![]));
}

#[test]
fn a_flood_keeps_the_newest_and_counts_the_rest() {
    let network = Network::default();
    let mut listener = network.importer(Topic::new("n").qos(Qos::best_effort(2)));
    let mut talker = network.exporter("n");
    (1..=1000).for_each(|number| talker.send([number]));
    assert_eq!(listener.heard(), [999, 1000]);
    assert_eq!(
        listener.counts(),
        ["import /n: 1000 in all, 998 dropped, 0 malformed, 0 failed"]
    );
}

#[test]
fn what_arrives_before_the_plant_starts_is_held_up_to_the_depth() {
    let network = Network::default();
    let latched = |depth| Topic::new("n").qos(Qos::reliable(depth).latched());
    let mut talker = network.exporter(latched(5));
    talker.send(1..=5);
    let mut listener = network.importer(latched(2));
    assert_eq!(listener.heard(), [4, 5]);
    assert_eq!(
        listener.counts(),
        ["import /n: 5 in all, 3 dropped, 0 malformed, 0 failed"]
    );
}

#[test]
fn a_refused_value_is_a_failure_that_names_the_topic_and_the_reason() {
    let (network, failures) = (Network::default(), Probe::<Failure>::new());
    let positive = |number: Int32| match number.data {
        ..0 => Err("it must be positive"),
        data => Ok(Number(data)),
    };
    let bridge = network.bridge().import_with("n", positive);
    let mut listener = Node::within(PowerPlant::builder().install(failures.clone()), bridge);
    network.exporter("n").send([-1, 1]);

    assert_eq!(listener.heard(), [1]);
    assert_eq!(
        listener.counts(),
        ["import /n: 2 in all, 0 dropped, 0 malformed, 1 failed"]
    );
    let failure = failures.take()[0].to_string();
    assert!(
        failure.contains("import /n") && failure.contains("must be positive"),
        "{failure}"
    );
}

#[test]
fn two_topics_of_one_type_are_told_apart_by_source() {
    #[derive(Message)]
    struct Tagged(Source, i32);
    struct Tagger;

    impl Reactor for Tagger {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|_: &Self, number: Trigger<Number>, from: Source| Tagged(from, number.0));
        }
    }

    let (network, tagged) = (Network::default(), Probe::<Tagged>::new());
    let bridge = network
        .bridge()
        .import::<Int32, Number>(Topic::new("a").source("joystick"))
        .import::<Int32, Number>(Topic::new("b").source("planner"));
    let mut node = Node::within(
        PowerPlant::builder()
            .install(Tagger)
            .install(tagged.clone()),
        bridge,
    );
    network.exporter("b").send([1]);
    network.exporter("a").send([2]);
    node.plant.settle();
    let tagged = Vec::from_iter(
        tagged
            .take()
            .iter()
            .map(|tag| format!("{} {}", tag.0, tag.1)),
    );
    assert_eq!(tagged, ["planner 1", "joystick 2"]);
}
