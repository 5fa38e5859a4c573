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
fn a_gap_of_years_in_a_bag_is_left_out() {
    let (_folder, path) = new_path();
    let messages = [0, 1, 900_000_000, 900_000_001].map(|second| ("/orders", STRING, second));
    write_bag(&path, WriteOptions::new(), &messages);
    let player = Player::open(&path).unwrap().end(ms(2000));
    assert_eq!(
        orders(player, "orders").0,
        ["0", "1", "900000000", "900000001"]
    );
}

#[test]
fn a_topic_of_another_type_is_listed_and_skipped() {
    let (_folder, path) = new_path();
    let messages = [("/orders", "other_msgs/msg/Text", 1)];
    write_bag(&path, WriteOptions::new(), &messages);
    let played = orders(Player::open(&path).unwrap(), "orders");
    assert_eq!(played, (vec![], vec!["/orders".to_owned()]));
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
    assert_eq!(skipped, ["/rosout", "/parameter_events"]);

    let node = obedient("absent", Transport::None);
    let node = node.import_with("rosout", |line: rcl_interfaces::Log| Order(line.msg));
    let (lines, _) = play::<Order>(virtual_plant().install(node).install(sample("talker.mcap")));
    assert_eq!(lines[9].0, "Publishing: 'Hello, world! 9'");

    let (none, skipped) = orders(sample("cdr_test_0.mcap"), "test_topic");
    assert_eq!(none, [""; 0]);
    assert_eq!(skipped, ["/test_topic", "/array_topic"]);
}
