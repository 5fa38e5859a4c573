use nuclear_ros::PowerPlant;
use nuclear_ros::bridge::{Bridge, Qos, Topic, Transport};
use nuclear_ros::msg::std_msgs::Int32;

use crate::network::{Network, Number};

fn refusal(bridge: Bridge) -> String {
    let built = PowerPlant::builder().install(bridge).build();
    built.unwrap_err().to_string()
}

#[test]
fn one_build_reports_every_bad_topic() {
    let deep = |depth| Topic::new("deep").qos(Qos::reliable(depth));
    let bridge = Network::default()
        .bridge()
        .import::<Int32, Number>("cmd-vel")
        .import::<Int32, Number>(deep(0))
        .import::<Int32, Number>(deep(Qos::MAX_DEPTH + 1));
    let refusal = refusal(bridge);
    for cause in [
        "`cmd-vel` is not a valid topic name",
        "depth of /deep must be from 1 to 10000, found 0",
        "found 10001",
    ] {
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_bad_node_name_fails_the_build() {
    let refusal = refusal(Bridge::new("my robot"));
    assert!(
        refusal.contains("`my robot` is not a valid node name"),
        "{refusal}"
    );
}

#[test]
fn exporting_what_nothing_emits_fails_the_build() {
    let refusal = refusal(Network::default().bridge().export::<Number, Int32>("n"));
    assert!(
        refusal.contains("export /n") && refusal.contains("Number"),
        "{refusal}"
    );
}

#[test]
fn an_unknown_transport_lists_the_choices() {
    let error = "dds".parse::<Transport>().unwrap_err().to_string();
    assert_eq!(
        error,
        "there is no transport `dds`: choose `zenoh`, `ros` or `none`"
    );
}

#[test]
#[cfg(not(feature = "ros"))]
fn asking_for_ros_in_a_build_without_it_says_what_to_do() {
    let parsed = "ros".parse::<Transport>().unwrap_err().to_string();
    for message in [parsed, refusal(Bridge::new("n").transport(Transport::Ros))] {
        assert!(message.contains("cargo build --features ros"), "{message}");
    }
}
