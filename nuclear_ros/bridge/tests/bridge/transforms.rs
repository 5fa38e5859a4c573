//! `/tf`, `/tf_static` and the look-up.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::mpsc::channel;
use std::time::Duration;

use nuclear_ros::bridge::{Qos, Topic, TransformError, Transforms};
use nuclear_ros::msg::{geometry_msgs::TransformStamped, std_msgs::Float64, tf2_msgs::TFMessage};
use nuclear_ros::{PowerPlant, Time, TimeTravel, With};

use crate::network::{Network, Node, Number};

fn at(seconds: f64) -> Time {
    Time::ZERO + Duration::from_secs_f64(seconds)
}

/// `child` is `x` ahead of `parent`, and turned by `yaw`.
fn link(parent: &str, child: &str, seconds: f64, x: f64, yaw: f64) -> TransformStamped {
    let mut link = TransformStamped::default();
    link.header.stamp = at(seconds).into();
    (link.header.frame_id, link.child_frame_id) = (parent.into(), child.into());
    link.transform.translation.x = x;
    let rotation = &mut link.transform.rotation;
    (rotation.z, rotation.w) = (yaw / 2.0).sin_cos();
    link
}

#[track_caller]
fn assert_pose(found: Result<TransformStamped, TransformError>, expected: [f64; 3]) {
    let pose = found.unwrap().transform;
    let yaw = 2.0 * (pose.rotation.z / pose.rotation.w).atan();
    let found = [pose.translation.x, pose.translation.y, yaw];
    let is_near = |axis: usize| (found[axis] - expected[axis]).abs() < 1e-9;
    assert!((0..3).all(is_near), "{found:?}");
}

/// From 1 s to 3 s the base moves 2 m and turns left. Its camera is 1 m ahead of it.
fn robot() -> Transforms {
    let tree = Transforms::new();
    for moving in [
        link("odom", "base", 3.0, 2.0, FRAC_PI_2),
        link("/odom", "base", 1.0, 0.0, 0.0),
    ] {
        tree.insert(&moving).unwrap();
    }
    for (parent, child, x) in [
        ("base", "camera", 1.0),
        ("odom", "goal", 5.0),
        ("a", "b", 0.0),
    ] {
        let fixed = link(parent, child, 0.0, x, 0.0);
        tree.insert_static(&fixed).unwrap();
    }
    tree
}

#[test]
fn chains_are_followed_either_way_and_interpolated() {
    let (tree, side) = (robot(), FRAC_PI_4.sin());
    let midway = tree.look_up("odom", "camera", at(2.0));
    assert_pose(midway, [1.0 + side, side, FRAC_PI_4]);
    assert_pose(tree.latest("camera", "goal"), [-1.0, -3.0, -FRAC_PI_2]);
    assert_pose(tree.look_up("base", "camera", at(99.0)), [1.0, 0.0, 0.0]);

    let latest = tree.latest("odom", "camera").unwrap();
    assert_eq!(
        (&*latest.header.frame_id, &*latest.child_frame_id),
        ("odom", "camera")
    );
    assert_eq!(Time::from(latest.header.stamp), at(3.0));
}

#[test]
fn a_failed_look_up_says_why() {
    for (source, seconds, why) in [
        ("camrea", 2.0, r#"no transform names the frame "camrea""#),
        ("b", 2.0, r#"no chain of transforms joins "odom" and "b""#),
        ("camera", 3.5, r#""base" is not known at 3.500000000"#),
        ("camera", 0.5, "runs from 1.000000000 to 3.000000000"),
    ] {
        let error = robot().look_up("odom", source, at(seconds)).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[test]
fn an_invalid_transform_is_refused_with_its_reason_and_changes_nothing() {
    let scaled = |w| {
        let mut link = link("odom", "base", 3.0, 9.0, 0.0);
        link.transform.rotation.w = w;
        link
    };
    let tree = robot();
    for (transform, why) in [
        (link("", "base", 3.0, 0.0, 0.0), "no name"),
        (link("base", "/base", 3.0, 0.0, 0.0), "its own parent"),
        (link("odom", "base", 3.0, f64::NAN, 0.0), "not finite"),
        (scaled(1.006), "unit quaternion"),
        (scaled(0.0), "unit quaternion"),
        (link("camera", "odom", 3.0, 0.0, 0.0), "cycle"),
        (link("base", "camera", 3.0, 0.0, 0.0), "static"),
        (link("odom", &"x".repeat(256), 3.0, 0.0, 0.0), "255 bytes"),
    ] {
        let error = tree.insert(&transform).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
    assert_pose(tree.latest("odom", "camera"), [2.0, 1.0, FRAC_PI_2]);
    tree.insert(&scaled(1.004)).unwrap();
    assert_pose(tree.latest("odom", "camera"), [10.0, 0.0, 0.0]);
}

#[test]
fn a_frame_can_change_its_parent() {
    let tree = robot();
    tree.insert(&link("goal", "base", 4.0, 1.0, 0.0)).unwrap();
    assert_pose(tree.latest("odom", "camera"), [7.0, 0.0, 0.0]);
}

#[test]
fn history_and_frames_are_bounded() {
    let tree = robot();
    tree.insert(&link("odom", "base", 12.0, 0.0, 0.0)).unwrap();
    assert!(tree.look_up("odom", "base", at(2.0)).is_err());
    assert!(tree.look_up("odom", "base", at(3.0)).is_ok());
    let error = tree.insert(&link("odom", "base", 1.5, 0.0, 0.0));
    assert!(error.unwrap_err().to_string().contains("before the newest"));

    let tree = Transforms::new();
    let add = |n: &usize| tree.insert(&link("odom", &format!("f{n}"), 0.0, 0.0, 0.0));
    let refused = (0..10_000).find(|n| add(n).is_err());
    assert_eq!(refused, Some(Transforms::MAX_FRAMES));
}

/// Number `n` moves the base to `n` metres at `n` seconds, and adds a static frame.
fn broadcaster(network: &Network) -> Node {
    let bridge = network
        .bridge()
        .static_transforms([link("base", "camera", 0.0, 1.0, 0.0)])
        .export_transforms(|n: &Number| [link("odom", "base", n.0.into(), n.0.into(), 0.0)])
        .export_static_transforms(|n: &Number| [link("base", &format!("n{}", n.0), 0.0, 0.0, 0.0)]);
    Node::new(bridge.import_transforms())
}

#[test]
fn a_late_subscriber_gets_all_static_transforms_in_one_message() {
    let network = Network::default();
    let mut node = broadcaster(&network);
    node.send([1, 2, 1]);
    let latched = Topic::new("/tf_static").qos(Qos::reliable(100).latched());
    let heard = network.listener::<TFMessage>(latched).heard();
    let children = Vec::from_iter(heard[0].transforms.iter().map(|it| &it.child_frame_id));
    assert_eq!(children, ["camera", "n1", "n2"]);
    assert_eq!(heard.len(), 1);
}

#[test]
fn both_nodes_can_look_up_and_a_jump_back_forgets_only_moving_frames() {
    let network = Network::default();
    let mut sender = broadcaster(&network);
    let mut receiver = Node::new(network.bridge().import_transforms());
    sender.send([20, 22]);
    let trees = [&sender, &receiver].map(|node| Transforms::of(node.plant.handle()));
    for tree in &trees {
        assert_pose(tree.look_up("odom", "camera", at(21.5)), [22.5, 0.0, 0.0]);
    }

    receiver.plant.advance(Duration::from_secs(22));
    let clock = receiver.plant.handle().clock();
    clock.travel(at(1.0), TimeTravel::Relative);
    assert!(trees[1].latest("odom", "camera").is_err());
    sender.send([1]);
    assert_pose(trees[1].latest("odom", "camera"), [2.0, 0.0, 0.0]);
}

#[test]
fn moving_transforms_are_converted_only_while_someone_reads_them() {
    let (network, (report, converted)) = (Network::default(), channel());
    let mut node = Node::new(network.bridge().export_transforms(move |n: &Number| {
        report.send(n.0).unwrap();
        [link("odom", "base", n.0.into(), 0.0, 0.0)]
    }));
    node.send([1]);
    let reader = network.listener::<TFMessage>("/tf");
    node.send([2]);
    drop(reader);
    node.send([3]);
    assert_eq!(Vec::from_iter(converted.try_iter()), [2]);
}

#[test]
fn a_conversion_to_transforms_can_take_co_messages() {
    let network = Network::default();
    let mut reader = network.listener::<TFMessage>("/tf");
    let convert =
        |n: &Number, ahead: With<Float64>| [link("odom", "base", n.0.into(), ahead.data, 0.0)];
    let builder = PowerPlant::builder().install(network.bridge().export_transforms(convert));
    let (numbers, distances) = (builder.emitter(), builder.emitter());
    let mut plant = builder.stepped().unwrap();
    numbers.send(Number(1));
    distances.send(Float64 { data: 0.5 });
    numbers.send(Number(2));
    plant.settle();
    let transforms = vec![link("odom", "base", 2.0, 0.5, 0.0)];
    assert_eq!(reader.heard(), [TFMessage { transforms }]);
}

#[test]
fn an_invalid_static_transform_fails_the_build() {
    let bridge = Network::default().bridge();
    let bridge = bridge.static_transforms([link("base", "base", 0.0, 0.0, 0.0)]);
    let error = PowerPlant::builder().install(bridge).build().unwrap_err();
    assert!(error.to_string().contains("its own parent"), "{error}");
}
