//! A bridge's topics in a recording.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use nuclear_ros::bridge::{Bridge, MemoryBus, Qos, RosArgs, Topic, Transport};
use nuclear_ros::msg::geometry_msgs::TransformStamped;
use nuclear_ros::msg::std_msgs;
use nuclear_ros::record::{Player, Recorder, Track};
use nuclear_ros::{Message, Probe, SteppedPlant};

use crate::rover::*;

#[derive(Clone, Debug, PartialEq, Message)]
pub(crate) struct Order(pub(crate) String);

pub(crate) fn as_ros(range: &Range) -> std_msgs::UInt32 {
    let data = range.millimetres;
    std_msgs::UInt32 { data }
}

/// A node that takes orders on `topic`.
pub(crate) fn obedient(topic: impl Into<Topic>, transport: Transport) -> Bridge {
    let node = Bridge::new("rover").transport(transport);
    node.import_with(topic, |text: std_msgs::String| Order(text.data))
}

/// Runs `plant` for 30 ms, while another node gives it three orders.
pub(crate) fn command(mut plant: SteppedPlant, topic: &str, bus: &MemoryBus) {
    let operator = Bridge::new("operator").transport(Transport::Memory(bus.clone()));
    let operator = operator.export_with(topic, |order: &Order| std_msgs::String {
        data: order.0.clone(),
    });
    let operator = virtual_plant().install(operator);
    let (orders, mut operator) = (operator.emitter::<Order>(), operator.stepped().unwrap());
    for order in ["left", "right", "stop"] {
        plant.advance(ms(10));
        orders.send(Order(order.into()));
        operator.settle();
    }
    plant.settle();
    plant.shutdown().unwrap();
}

fn in_namespace(node: Bridge) -> Bridge {
    let line = ["--ros-args", "-r", "__ns:=/one"];
    node.ros_args(RosArgs::split(line).unwrap().0)
}

/// By the `mcap` crate's own reader.
fn counts(path: &Path) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for message in mcap::MessageStream::new(&fs::read(path).unwrap()).unwrap() {
        let topic = message.unwrap().channel.topic.clone();
        *counts.entry(topic).or_default() += 1;
    }
    counts
}

#[test]
fn exports_are_recorded_with_no_transport_and_in_either_order_of_installation() {
    for recorder_is_first in [true, false] {
        let (_folder, path) = new_path();
        let mut sonar = TransformStamped::default();
        (sonar.header.frame_id, sonar.child_frame_id) = ("base".into(), "sonar".into());
        let node = (Bridge::new("rover").transport(Transport::None))
            .export_with(Topic::new("range").qos(Qos::best_effort(5)), as_ros)
            .export_with("secret", as_ros)
            .static_transforms([sonar]);
        let recorder = Recorder::new(&path).topics(|topic| topic != "/one/secret");
        let plant = match recorder_is_first {
            true => virtual_plant()
                .install(recorder)
                .install(in_namespace(node)),
            false => virtual_plant()
                .install(in_namespace(node))
                .install(recorder),
        };
        run_for(ms(100), plant.install(Sonar::default()));

        let counts = counts(&path);
        assert_eq!((counts["/one/range"], counts["/tf_static"]), (11, 1));
        assert!(!counts.contains_key("/one/secret"));
    }
}

#[test]
fn recorded_imports_come_again_in_another_namespace_and_live_ones_do_not() {
    let ((_folder, path), bus) = (new_path(), MemoryBus::new());
    let node = || obedient("orders", Transport::Memory(bus.clone()));
    let plant = virtual_plant().install(in_namespace(node()));
    let plant = plant.install(Recorder::new(&path));
    command(plant.stepped().unwrap(), "/one/orders", &bus);

    let orders = Probe::<Order>::new();
    let plant = virtual_plant().install(Player::open(&path).unwrap());
    let plant = plant.install(node()).install(orders.clone());
    command(plant.stepped().unwrap(), "/orders", &bus);
    assert_eq!(
        taken(&orders),
        ["left", "right", "stop"].map(|it| Order(it.into()))
    );
}

#[test]
fn each_of_two_imports_of_a_topic_hears_a_message_once_and_so_does_a_new_third() {
    let ((_folder, path), bus) = (new_path(), MemoryBus::new());
    let named = |name| move |text: std_msgs::String| Order(format!("{name} {}", text.data));
    let node = |transport| obedient("orders", transport).import_with("orders", named("second"));
    let plant = virtual_plant().install(node(Transport::Memory(bus.clone())));
    let plant = plant.install(Recorder::new(&path));
    command(plant.stepped().unwrap(), "/orders", &bus);

    let node = node(Transport::None).import_with("orders", named("third"));
    let plant = virtual_plant().install(Player::open(&path).unwrap());
    let orders = play::<Order>(plant.install(node)).0.into_iter();
    let mut lefts = Vec::from_iter(orders.map(|it| it.0).filter(|it| it.ends_with("left")));
    lefts.sort();
    assert_eq!(lefts, ["left", "second left", "third left"]);
}

#[test]
fn a_plants_own_exports_do_not_echo_but_feed_another_plant() {
    let (_folder, path) = new_path();
    let node = || Bridge::new("rover").transport(Transport::None);
    let importing =
        || node().import_with("range", |it: std_msgs::UInt32| Order(it.data.to_string()));
    let plant = virtual_plant().install(node().export_with("range", as_ros));
    let plant = plant.install(Sonar::default());
    run_for(ms(20), plant.install(Recorder::new(&path)));

    let player = || virtual_plant().install(Player::open(&path).unwrap());
    assert_eq!(play::<Order>(player().install(importing())).0.len(), 3);
    let both = player().install(importing().export_with("range", as_ros));
    let (orders, ended) = play::<Order>(both.install(Sonar::default()));
    assert_eq!((orders.len(), ended.skipped.len()), (0, 0));
}

#[test]
fn a_track_on_a_topic_takes_the_place_of_its_export() {
    let (_folder, path) = new_path();
    let from = |it: std_msgs::UInt32| {
        Ok(Range {
            millimetres: it.data,
        })
    };
    let track = || Track::on_topic("range", as_ros, from);
    let node = Bridge::new("rover").transport(Transport::None);
    let plant = virtual_plant().install(Recorder::new(&path).track(track()));
    let plant = plant.install(in_namespace(node.export_with("range", as_ros)));
    run_for(ms(20), plant.install(Sonar::default()));
    assert_eq!(counts(&path)["/one/range"], 3);

    let player = Player::open(&path).unwrap().track(track());
    let (ranges, _) = play::<Range>(virtual_plant().install(player));
    assert_eq!(ranges, [0, 1, 2].map(|millimetres| Range { millimetres }));
}
