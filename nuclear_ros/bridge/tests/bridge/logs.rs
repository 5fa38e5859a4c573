//! `/rosout`, and ROS's logging arguments.

use nuclear_ros::bridge::{Qos, RosArgs, Topic};
use nuclear_ros::msg::rcl_interfaces::Log;
use nuclear_ros::observe::Logger;
use nuclear_ros::{PowerPlant, Reactions, Reactor};

use crate::network::Network;

/// Logs at startup, and this many lines at shutdown.
struct Talker(usize);

impl Reactor for Talker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::greet).startup();
        let part = |this: &Self| (0..this.0).for_each(|_| tracing::warn!("bye"));
        reactions.on(part).shutdown();
    }
}

impl Talker {
    fn greet(&self) {
        tracing::debug!("detail");
        tracing::info!("hello\0");
        tracing::error!(target: "zenoh_transport", "could be about a line on /rosout");
    }
}

/// What a subscriber hears from the whole life of the node `/team/node`.
fn heard(arguments: &str, farewells: usize) -> Vec<Log> {
    let network = Network::default();
    let rosout = Topic::new("/rosout").qos(Qos::reliable(Qos::MAX_DEPTH).latched());
    let mut listener = network.listener::<Log>(rosout);

    let line = format!("--ros-args --disable-stdout-logs -r __ns:=/team {arguments}");
    let (args, _) = RosArgs::split(line.split_whitespace()).unwrap();
    Logger::new().during(|| {
        let plant = PowerPlant::builder().install(network.bridge().ros_args(args));
        let plant = plant.install(Talker(farewells)).stepped().unwrap();
        plant.shutdown().unwrap();
    });
    let mut logs = listener.heard();
    logs.retain(|log| !log.function.starts_with("nuclear_ros"));
    logs
}

fn texts(arguments: &str) -> Vec<String> {
    heard(arguments, 1).into_iter().map(|log| log.msg).collect()
}

#[test]
fn lines_are_published_under_their_reactor_until_the_very_end() {
    let [hello, bye] = &heard("", 1)[..] else {
        panic!("expected two lines");
    };
    assert_eq!((hello.level, &*hello.msg), (Log::INFO, "hello\\0"));
    assert_eq!(hello.name, "team.node.Talker");
    assert_eq!((&*hello.function, &*hello.file), ("Talker::greet", file!()));
    assert_eq!((bye.level, &*bye.msg), (Log::WARN, "bye"));
}

#[test]
fn the_nearest_logger_in_the_arguments_sets_the_level() {
    for (arguments, lines) in [
        ("--log-level DEBUG", 3),
        ("--log-level fatal", 0),
        ("--log-level debug --log-level warn", 1),
        ("--log-level team.node:=warn --log-level debug", 1),
        ("--log-level team:=debug", 3),
        ("--log-level team.node.Talker:=debug --log-level error", 3),
        ("--log-level Talker:=warn", 1),
        ("--log-level Talker:=warn --log-level Talker:=unset", 2),
        ("--log-level team.other:=debug", 2),
        ("--disable-rosout-logs", 0),
        ("--disable-rosout-logs --enable-rosout-logs", 2),
    ] {
        assert_eq!(texts(arguments).len(), lines, "{arguments}");
    }
}

#[test]
fn in_a_flood_every_line_is_published_or_reported_lost() {
    let lines = heard("--log-level warn", 5000).into_iter().map(|log| {
        let count = log.msg.split_once(" lines were logged too fast");
        count.map_or(1, |(count, _)| count.parse().unwrap())
    });
    assert_eq!(lines.sum::<usize>(), 5000);
}
