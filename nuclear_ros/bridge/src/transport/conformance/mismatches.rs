//! Two ends of one topic that do not fit.

use std::time::Duration;

use nuclear_ros_interfaces::RosMessage;
use nuclear_ros_interfaces::msg::std_msgs;

use super::network::{LATCHED, Network};
use crate::Qos;

for_each_transport![
    both_ends_report_a_qos_mismatch_once,
    both_ends_report_a_type_mismatch,
    another_version_of_the_type_is_reported,
];

/// The next `N` incidents, which are mismatches, in alphabetical order.
fn mismatches<const N: usize>(network: &Network) -> [String; N] {
    let mut lines = std::array::from_fn(|_| network.next_mismatch());
    lines.sort();
    lines
}

fn both_ends_report_a_qos_mismatch_once(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let second = Duration::from_secs(1);
    let _writer = network.writer(&*a, Qos::best_effort(1).deadline(2 * second));
    let _reader = network.reader(
        &*b,
        LATCHED.deadline(second).manual_liveliness().lease(second),
    );
    let offered = "best effort, volatile, deadline 2s";
    let asked = "reliable, transient local, deadline 1s, manual liveliness, lease 1s";
    assert_eq!(
        mismatches(network),
        [
            format!(
                "QoS mismatch: our publisher is {offered}, but the subscription of /node_2 is {asked}"
            ),
            format!(
                "QoS mismatch: our subscription is {asked}, but the publisher of /node_1 is {offered}"
            ),
        ]
    );

    // The graph changes again, and only what is new is reported.
    let c = network.node();
    let _third = network.reader(&*c, Qos::default());
    for line in mismatches::<2>(network) {
        assert!(line.contains("is reliable, volatile"), "{line}");
    }
}

fn both_ends_report_a_type_mismatch(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let _writer = network.writer(&*a, Qos::default());
    let numbers = network.endpoint(std_msgs::Int32::ROS_TYPE, Qos::default());
    let _subscription = b.subscribe(&numbers, Box::new(|_| {})).unwrap();
    let (text, number) = ("std_msgs/msg/String", "std_msgs/msg/Int32");
    assert_eq!(
        mismatches(network),
        [
            format!(
                "type mismatch: our publisher is {text}, but the subscription of /node_2 is {number}"
            ),
            format!(
                "type mismatch: our subscription is {number}, but the publisher of /node_1 is {text}"
            ),
        ]
    );
}

fn another_version_of_the_type_is_reported(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let mut topic = network.topic(Qos::default());
    let (usual, other) = (topic.type_hash, std_msgs::Int32::ROS_TYPE.hash());
    let quiet = topic.clone().on_incident(|_| {});
    topic.type_hash = other;
    let _publisher = a.advertise(&quiet, Box::new(drop)).unwrap();
    let _subscription = b.subscribe(&topic, Box::new(|_| {})).unwrap();
    assert_eq!(
        mismatches(network),
        [format!(
            "type hash mismatch: our subscription is std_msgs/msg/String with the hash {other}, \
             but the publisher of /node_1 is std_msgs/msg/String with the hash {usual}"
        )]
    );
}
