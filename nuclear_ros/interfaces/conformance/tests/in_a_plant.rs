//! Generated types as the plant's own messages.

use nuclear_ros::interfaces::RosMessage;
use nuclear_ros::msg::geometry_msgs::{Twist, TwistStamped};
use nuclear_ros::{Message, PowerPlant, Probe, Reactions, Reactor, Time, Trigger};
use nuclear_ros_interfaces_conformance::msg::{Bounded, Lineup, Unusual};

struct Stamper;

impl Reactor for Stamper {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self, twist: Trigger<Twist>| {
            let mut stamped = TwistStamped {
                twist: *twist,
                ..Default::default()
            };
            stamped.header.stamp = Time::from_nanos(2_500_000_000).into();
            stamped
        });
    }
}

#[test]
fn ros_types_are_emitted_as_they_are() {
    let (builder, stamped) = (PowerPlant::builder(), Probe::<TwistStamped>::new());
    let twists = builder.emitter::<Twist>();
    let mut plant = builder
        .install(Stamper)
        .install(stamped.clone())
        .stepped()
        .unwrap();
    let mut twist = Twist::default();
    twist.linear.x = 0.3;
    twists.send(twist);
    plant.settle();

    let received: Vec<_> = stamped
        .take()
        .iter()
        .map(|message| (message.twist, message.stamp()))
        .collect();
    assert_eq!(received, [(twist, Some(Time::from_nanos(2_500_000_000)))]);
}

#[test]
fn the_name_is_the_ros_name() {
    assert_eq!(
        [Twist::name(), Lineup::name()],
        ["geometry_msgs/msg/Twist", "samples/msg/Lineup"]
    );
}

#[test]
fn only_a_standard_header_gives_a_stamp() {
    assert_eq!(
        [Lineup::STAMPED, Twist::STAMPED, Unusual::STAMPED],
        [true, false, false]
    );
    assert_eq!(Unusual::default().stamp(), None);
}

#[test]
fn the_codec_appends_a_payload_aligned_from_its_own_start() {
    let codec = TwistStamped::CODEC.unwrap();
    let mut message = TwistStamped::default();
    message.twist.angular.z = 1.5;
    let (mut alone, mut after_others) = (Vec::new(), vec![9; 3]);
    message.encode(&mut alone).unwrap();
    codec.encode(&message, &mut after_others).unwrap();
    assert_eq!(after_others, [&[9; 3], alone.as_slice()].concat());
    assert_eq!(codec.decode(&alone).unwrap(), message);
}

#[test]
fn a_failed_encoding_leaves_the_buffer_as_it_was() {
    let too_long = Bounded {
        numbers: vec![0; 3],
        ..Default::default()
    };
    let mut buffer = vec![9; 3];
    assert!(
        Bounded::CODEC
            .unwrap()
            .encode(&too_long, &mut buffer)
            .is_err()
    );
    assert_eq!(buffer, [9; 3]);
}
