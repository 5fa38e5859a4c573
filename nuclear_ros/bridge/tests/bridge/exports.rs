use std::sync::mpsc::{Receiver, channel};

use nuclear_ros::bridge::{Qos, RosArgs, Topic, Transport};
use nuclear_ros::graph::Relation;
use nuclear_ros::msg::std_msgs::{self, Int32};
use nuclear_ros::{PowerPlant, Reactions, Reactor};

use crate::network::{Network, Node, Number};

/// A conversion that reports each number that it converts.
fn watched() -> (impl Fn(&Number) -> Int32 + Send + Sync, Receiver<i32>) {
    let (report, converted) = channel();
    let convert = move |number: &Number| {
        report.send(number.0).unwrap();
        Int32::from(number)
    };
    (convert, converted)
}

#[test]
fn every_subscriber_gets_the_messages_in_order() {
    let network = Network::default();
    let mut listeners = [network.importer("n"), network.importer("/n")];
    network.exporter("n").send(1..=3);
    for listener in &mut listeners {
        assert_eq!(listener.heard(), [1, 2, 3]);
    }
}

#[test]
fn a_ros_type_is_exported_as_it_is() {
    let network = Network::default();
    let mut listener = network.importer("n");
    let builder = PowerPlant::builder().install(network.bridge().export::<Int32, Int32>("n"));
    let numbers = builder.emitter();
    let mut talker = builder.stepped().unwrap();
    numbers.send(Int32 { data: 7 });
    talker.settle();
    assert_eq!(listener.heard(), [7]);
}

#[test]
fn the_programs_namespace_holds_unless_an_argument_names_another() {
    for (line, topic) in [("", "/team/own/n"), ("__ns:=/given", "/given/n")] {
        let (network, (args, _)) = (Network::default(), RosArgs::split([line]).unwrap());
        let mut listener = network.importer(topic);
        let bridge = network.bridge().namespace("team/own").ros_args(args);
        Node::new(bridge.export::<Number, Int32>("n")).send([1]);
        assert_eq!(listener.heard(), [1]);
    }
}

#[test]
fn nothing_is_converted_while_nobody_subscribes() {
    let (network, (convert, converted)) = (Network::default(), watched());
    let mut talker = Node::new(network.bridge().export_with("n", convert));
    talker.send([1]);
    let listener = network.importer("n");
    talker.send([2]);
    drop(listener);
    talker.send([3]);
    assert_eq!(Vec::from_iter(converted.try_iter()), [2]);
}

#[test]
fn nothing_is_converted_without_a_transport() {
    let (network, (convert, converted)) = (Network::default(), watched());
    let _listener = network.importer("n");
    let bridge = network.bridge().transport(Transport::None);
    Node::new(bridge.export_with("n", convert)).send([1]);
    assert!(converted.try_recv().is_err());
}

#[test]
fn even_an_inline_emit_returns_before_the_conversion() {
    let (network, (convert, converted)) = (Network::default(), watched());
    let _listener = network.importer("n");
    let mut talker = Node::new(network.bridge().export_with("n", convert));
    talker.emit.inline(Number(1));
    assert!(converted.try_recv().is_err());
    talker.plant.settle();
    assert_eq!(converted.try_recv(), Ok(1));
}

#[test]
fn a_latched_export_serves_subscribers_that_come_later() {
    let network = Network::default();
    let topic = Topic::new("n").qos(Qos::reliable(1).latched());
    let mut talker = network.exporter(topic.clone());
    talker.send([1]);
    assert_eq!(network.importer(topic.clone()).heard(), [1]);
    talker.send([2]);
    assert_eq!(network.importer(topic).heard(), [2]);
}

#[test]
fn a_burst_deeper_than_the_queue_loses_its_oldest_and_says_so() {
    let network = Network::default();
    let mut listener = network.importer("n");
    let mut talker = network.exporter(Topic::new("n").qos(Qos::reliable(2)));
    talker.send(1..=5);
    assert_eq!(listener.heard(), [4, 5]);
    assert_eq!(
        talker.counts(),
        ["export /n: 5 in all, 3 dropped, 0 malformed, 0 failed"]
    );
}

#[test]
fn a_message_that_cannot_be_converted_or_encoded_is_counted_and_the_rest_go_on() {
    let network = Network::default();
    let as_text = |number: &Number| {
        assert_ne!(number.0, 1, "a faulty conversion");
        // ROS strings cannot hold the character 0.
        let data = char::from(u8::try_from(number.0).unwrap()).to_string();
        std_msgs::String { data }
    };
    let from_text = |text: std_msgs::String| Number(text.data.as_bytes()[0].into());
    let mut listener = Node::new(network.bridge().import_with("n", from_text));
    let mut talker = Node::new(network.bridge().export_with("n", as_text));
    talker.send([0, 1, 65]);
    assert_eq!(listener.heard(), [65]);
    assert_eq!(
        talker.counts(),
        ["export /n: 3 in all, 0 dropped, 0 malformed, 2 failed"]
    );
}

#[test]
fn an_export_in_a_source_skips_other_sources() {
    let network = Network::default();
    let mut listener = network.importer("n");
    let mut talker = network.exporter(Topic::new("n").source("left"));
    talker.emit.in_source("left").send(Number(1));
    talker.emit.in_source("right").send(Number(2));
    talker.plant.settle();
    assert_eq!(listener.heard(), [1]);
}

#[test]
fn the_last_message_of_a_shutdown_reaction_is_exported() {
    struct Farewell;

    impl Reactor for Farewell {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|_: &Self| Number(-1)).shutdown();
        }
    }

    let network = Network::default();
    let mut listener = network.importer("n");
    let bridge = network.bridge().export::<Number, Int32>("n");
    let plant = PowerPlant::builder().install(bridge).install(Farewell);
    plant.stepped().unwrap().shutdown().unwrap();
    assert_eq!(listener.heard(), [-1]);
}

#[test]
fn topics_go_by_their_remapped_names_on_the_network_and_in_the_graph() {
    let network = Network::default();
    let (args, _) = RosArgs::split(["--ros-args", "-r", "__ns:=/a", "-r", "n:=~/m"]).unwrap();
    let mut listener = network.importer("/a/node/m");
    let mut talker = Node::new(network.bridge().export::<Number, Int32>("n").ros_args(args));
    talker.send([1]);
    assert_eq!(listener.heard(), [1]);

    let graph = talker.plant.handle().graph();
    let mut reactions = graph.reactors[0].reactions.iter();
    let export = reactions.find(|reaction| reaction.name.contains("export"));
    let edges = export.unwrap().edges.iter();
    let edges = Vec::from_iter(edges.map(|edge| (edge.relation, edge.node.name())));
    assert_eq!(
        edges,
        [(Relation::Trigger, "Number"), (Relation::Emit, "/a/node/m")]
    );
}
