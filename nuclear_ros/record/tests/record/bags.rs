//! Files that other programs wrote.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use mcap::records::MessageHeader;
use mcap::{Compression, WriteOptions};
use nuclear_ros::bridge::{Qos, Topic, Transport};
use nuclear_ros::interfaces::RosMessage;
use nuclear_ros::msg::{rcl_interfaces, std_msgs};
use nuclear_ros::record::Player;
use nuclear_ros::{Clock, Time};

use crate::rover::*;
use crate::topics::{Order, obedient};

const STRING: &str = "std_msgs/msg/String";

/// Each message is a topic, a type and a time, which is also its text.
pub(crate) fn write_bag(path: &Path, options: WriteOptions, messages: &[(&str, &str, u64)]) {
    let mut bag = options.create(File::create(path).unwrap()).unwrap();
    for &(topic, ros_type, second) in messages {
        let schema = bag.add_schema(ros_type, "ros2msg", b"string data").unwrap();
        let time = (1_700_000_000 + second) * 1_000_000_000;
        let header = MessageHeader {
            channel_id: (bag.add_channel(schema, topic, "cdr", &BTreeMap::new())).unwrap(),
            sequence: 0,
            log_time: time,
            publish_time: time,
        };
        let (data, mut payload) = (second.to_string(), Vec::new());
        std_msgs::String { data }.encode(&mut payload).unwrap();
        bag.write_to_known_channel(&header, &payload).unwrap();
    }
    bag.finish().unwrap();
}

fn orders(player: Player, topic: impl Into<Topic>) -> (Vec<String>, Vec<String>) {
    let plant = virtual_plant().install(obedient(topic, Transport::None));
    let (orders, ended) = play::<Order>(plant.install(player));
    assert_eq!(ended.error, None);
    (
        orders.into_iter().map(|it| it.0).collect(),
        ended.skipped.clone(),
    )
}

#[test]
fn a_bag_of_any_layout_feeds_imports_in_order_of_time() {
    let chunked = |compression| (WriteOptions::new().chunk_size(Some(50))).compression(compression);
    for options in [
        chunked(None),
        chunked(Some(Compression::Zstd)),
        chunked(Some(Compression::Lz4)),
        WriteOptions::new().use_chunks(false),
        WriteOptions::new().emit_summary_records(false),
    ] {
        let (_folder, path) = new_path();
        let mut messages = Vec::from([4, 1, 5, 5, 5, 2, 9, 3].map(|it| ("/orders", STRING, it)));
        messages.insert(3, ("/weather", STRING, 7));
        write_bag(&path, options, &messages);
        let player = Player::open(&path).unwrap();
        assert_eq!(player.duration(), ms(8000));
        let (orders, skipped) = orders(player, Topic::new("orders").qos(Qos::best_effort(1)));
        assert_eq!(orders, ["1", "2", "3", "4", "5", "5", "5", "9"]);
        assert_eq!(skipped, ["/weather"]);
    }
}

#[test]
fn a_gap_of_years_in_a_bag_is_left_out_and_the_clock_jumps_with_it() {
    let (_folder, path) = new_path();
    let messages = [0, 1, 900_000_000, 900_000_001].map(|second| ("/orders", STRING, second));
    write_bag(&path, WriteOptions::new(), &messages);
    let (player, clock) = (Player::open(&path).unwrap(), Clock::simulated());
    let plant = virtual_plant().clock(clock.clone()).install(player);
    let (orders, _) = play::<Order>(plant.install(obedient("orders", Transport::None)));
    assert_eq!(orders.len(), 4);
    assert_eq!(clock.timer_time(), Time::ZERO + ms(2000));
    assert_eq!(clock.now(), Time::ZERO + ms(2_600_000_001_000));

    let late = Player::open(&path).unwrap().start(ms(3000));
    let error = virtual_plant().install(late).build().unwrap_err();
    assert!(error.to_string().contains("lasts 2.000s, so it"), "{error}");
}

/// The topics of a bag of which a plant that imports `topic` takes nothing.
fn refused_topics(player: Player, topic: &str) -> Vec<String> {
    let plant = virtual_plant().install(obedient(topic, Transport::None));
    let (orders, ended) = play::<Order>(plant.install(player));
    let error = ended.error.as_ref().unwrap().to_string();
    let cause = format!("takes any of its topics: {}", ended.skipped.join(", "));
    assert!(orders.is_empty() && error.ends_with(&cause), "{error}");
    ended.skipped.clone()
}

#[test]
fn a_topic_of_another_type_is_skipped_and_a_bag_of_only_such_is_an_error() {
    let (_folder, path) = new_path();
    let messages = ["a/msg/Text", "b/msg/Text"].map(|ros_type| ("/orders", ros_type, 1));
    write_bag(&path, WriteOptions::new(), &messages);
    let skipped = refused_topics(Player::open(&path).unwrap(), "orders");
    assert_eq!(skipped, ["/orders"]);
}

#[test]
fn a_late_start_begins_with_the_last_message_of_a_latched_import() {
    let (_folder, path) = new_path();
    let messages = [0, 1, 3].map(|second| ("/orders", STRING, second));
    write_bag(&path, WriteOptions::new(), &messages);
    let late = || Player::open(&path).unwrap().start(ms(2000));
    assert_eq!(orders(late(), "orders").0, ["3"]);
    let latched = Topic::new("orders").qos(Qos::default().latched());
    assert_eq!(orders(late(), latched).0, ["1", "3"]);
}

fn sample(name: &str) -> Player {
    let data = std::env::var_os("NUCLEAR_ROS_TEST_DATA").expect("NUCLEAR_ROS_TEST_DATA is set");
    Player::open(PathBuf::from(data).join("rosbag2-mcap-samples").join(name)).unwrap()
}

#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn rosbag2_samples_feed_imports_and_list_the_rest() {
    let (greetings, skipped) = orders(sample("talker.mcap"), "topic");
    let expected = (0..10).map(|count| format!("Hello, world! {count}"));
    assert_eq!(greetings, Vec::from_iter(expected));
    assert_eq!(skipped, ["/parameter_events", "/rosout"]);

    let node = obedient("absent", Transport::None);
    let node = node.import_with("rosout", |line: rcl_interfaces::Log| Order(line.msg));
    let (lines, _) = play::<Order>(virtual_plant().install(node).install(sample("talker.mcap")));
    assert_eq!(lines[9].0, "Publishing: 'Hello, world! 9'");

    let skipped = refused_topics(sample("cdr_test_0.mcap"), "test_topic");
    assert_eq!(skipped, ["/array_topic", "/test_topic"]);
}
