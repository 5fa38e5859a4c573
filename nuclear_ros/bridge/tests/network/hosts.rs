//! Three hosts on Zenoh, each a process in a network namespace of its own.
//!
//! The test runs itself again: once inside an outer namespace, which holds the switch and has no way
//! out, and from there once for each host. A host takes orders on its input, and reports on its output.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use nuclear_ros::bridge::ZenohSettings;
use nuclear_ros::network::{
    Network, NetworkEmit, NetworkJoin, NetworkLeave, NetworkNode, SendError,
};
use nuclear_ros::{Message, PowerPlant, Reactions, Reactor, Trigger};
use serde::{Deserialize, Serialize};

const TEST: &str = "hosts::three_hosts_outlast_a_partition_and_a_killed_peer";
const ROLE: &str = "NUCLEAR_ROS_TEST_HOST";
const NAMES: [&str; 3] = ["ada", "bob", "cy"];

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
#[ignore = "needs network namespaces and iproute2"]
fn three_hosts_outlast_a_partition_and_a_killed_peer() {
    match env::var(ROLE).as_deref() {
        Err(_) => assert!(
            in_new_namespace("switch", &["--map-root-user"])
                .status()
                .unwrap()
                .success()
        ),
        Ok("switch") => play_the_scenario(),
        Ok(number) => be_a_host(number.parse().unwrap()),
    }
}

fn in_new_namespace(role: &str, options: &[&str]) -> Command {
    let mut command = Command::new("unshare");
    command
        .args(options)
        .arg("--net")
        .arg(env::current_exe().unwrap());
    command
        .args([TEST, "--exact", "--ignored", "--nocapture", "--quiet"])
        .env(ROLE, role);
    for variable in [
        "ZENOH_SESSION_CONFIG_URI",
        "ZENOH_CONFIG_OVERRIDE",
        "ZENOH_ROUTER_CHECK_ATTEMPTS",
    ] {
        command.env_remove(variable);
    }
    command
}

fn ip(arguments: &str) {
    let status = Command::new("ip").args(arguments.split(' ')).status();
    assert!(status.unwrap().success(), "ip {arguments}");
}

fn play_the_scenario() {
    ip("link add name switch up type bridge");
    let [mut ada, mut bob, mut cy] = [0, 1, 2].map(Host::start);
    // A greeting is sent reliably on each join, so it shows that a peer listens once it is seen.
    ada.expect(["+bob", "+cy", "bob: hello!", "cy: hello!"]);
    bob.expect(["+ada", "+cy", "ada: hello!", "cy: hello!"]);
    cy.expect(["+ada", "+bob", "ada: hello!", "bob: hello!"]);

    ada.order("bob reliably pass");
    bob.expect(["ada: pass!"]);
    ada.order("all unreliably ball");
    for host in [&mut bob, &mut cy] {
        host.expect(["ada: ball"]);
    }
    (0..500).for_each(|number| cy.order(&format!("ada reliably {number}")));
    (0..500).for_each(|number| ada.expect([&format!("cy: {number}!")]));

    // Off the switch, its packets vanish with no error, as when a robot leaves the radio's range.
    ip(&format!("link set {} nomaster", cy.port));
    for host in [&mut ada, &mut bob] {
        host.expect(["-cy"]);
    }
    cy.expect(["-ada", "-bob"]);
    ada.order("all reliably apart");
    bob.expect(["ada: apart!"]);

    ip(&format!("link set {} master switch", cy.port));
    for host in [&mut ada, &mut bob] {
        host.expect(["+cy", "cy: hello!"]);
    }
    cy.expect(["+ada", "+bob", "ada: hello!", "bob: hello!"]);

    bob.process.kill().unwrap();
    for host in [&mut ada, &mut cy] {
        host.expect(["-bob"]);
    }
    cy.order("all reliably two");
    ada.expect(["cy: two!"]);

    drop(bob);
    let mut bob = Host::start(1);
    bob.expect(["+ada", "+cy", "ada: hello!", "cy: hello!"]);
    for host in [&mut ada, &mut cy] {
        host.expect(["+bob", "bob: hello!"]);
    }

    drop(ada.process.stdin.take());
    for host in [&mut bob, &mut cy] {
        host.expect(["ada: bye!", "-ada"]);
    }
    assert!(ada.process.wait().unwrap().success());
}

struct Host {
    name: &'static str,
    process: Child,
    /// Its port on the switch.
    port: String,
    events: Receiver<String>,
}

impl Host {
    fn start(number: usize) -> Self {
        let mut command = in_new_namespace(&number.to_string(), &[]);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (report, events)) = (process.stdout.take().unwrap(), channel());
        thread::spawn(move || {
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                if let Some((_, event)) = line.split_once("event ") {
                    eprintln!("{}: {event}", NAMES[number]);
                    _ = report.send(event.to_owned());
                }
            }
        });
        let (name, id) = (NAMES[number], process.id());
        let mut host = Self {
            name,
            process,
            port: format!("port{id}"),
            events,
        };
        host.expect(["unplugged"]);
        ip(&format!(
            "link add name port{id} type veth peer name eth0 netns {id}"
        ));
        ip(&format!("link set port{id} master switch up"));
        host.order("plugged in");
        host
    }

    fn order(&mut self, line: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Waits for exactly these events, in any order.
    #[track_caller]
    fn expect<const N: usize>(&mut self, mut expected: [&str; N]) {
        let deadline = Instant::now() + PATIENCE;
        let next = |_| {
            self.events
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        };
        let mut events = Vec::from_iter((0..N).map(next).map_while(Result::ok));
        events.sort();
        expected.sort();
        assert_eq!(events, expected, "at {}", self.name);
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        // Its namespace may outlive it, and would answer for its address with resets.
        _ = Command::new("ip")
            .args(["link", "delete", &self.port])
            .output();
    }
}

#[derive(Serialize, Deserialize)]
struct Call {
    text: String,
}

#[derive(Message)]
struct Order(String);

struct Player;

impl Player {
    fn obey(&mut self, order: Trigger<Order>, calls: NetworkEmit<Call>) -> Result<(), SendError> {
        let words = Vec::from_iter(order.0.split(' '));
        let calls = if words[0] == "all" {
            calls
        } else {
            calls.to(words[0])
        };
        let calls = if words[1] == "reliably" {
            calls.reliable()
        } else {
            calls
        };
        calls.send(&Call {
            text: words[2].into(),
        })
    }

    fn greet(
        &mut self,
        join: Trigger<NetworkJoin>,
        calls: NetworkEmit<Call>,
    ) -> Result<(), SendError> {
        println!("event +{}", join.peer);
        calls.to(join.peer.name()).reliable().send(&Call {
            text: "hello".into(),
        })
    }

    fn hear(&mut self, call: Network<Call>) {
        let mark = if call.is_reliable() { "!" } else { "" };
        println!("event {}: {}{mark}", call.sender(), call.text);
    }

    fn part(&mut self, calls: NetworkEmit<Call>) -> Result<(), SendError> {
        calls.reliable().send(&Call { text: "bye".into() })
    }
}

impl Reactor for Player {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::obey);
        reactions.on(Self::greet);
        reactions.on(Self::hear);
        reactions.on(Self::part).shutdown();
        reactions.on(|_: &mut Self, left: Trigger<NetworkLeave>| println!("event -{}", left.peer));
    }
}

fn be_a_host(number: usize) {
    println!("event unplugged");
    io::stdin().read_line(&mut String::new()).unwrap();
    ip(&format!("address add 192.0.2.{}/24 dev eth0", number + 1));
    // A robot that restarts keeps its hardware address.
    ip(&format!(
        "link set eth0 address 02:00:00:00:00:0{number} up"
    ));
    ip("link set lo up");
    // As docs/network.md advises, for this namespace alone. Otherwise closing the link to a host that
    // has vanished stalls Zenoh for 10 s, which may cost the healthy links too.
    fs::write("/proc/sys/net/ipv4/tcp_retries2", "2").unwrap();
    let log = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN);
    log.with_writer(io::stderr).init();

    let endpoint = |number| format!("tcp/192.0.2.{}:7450", number + 1);
    let others = Vec::from_iter(
        (0..NAMES.len())
            .filter(|&other| other != number)
            .map(endpoint),
    );
    let settings = ZenohSettings::new()
        .set("listen/endpoints", format!("{:?}", [endpoint(number)]))
        .set("connect/endpoints", format!("{others:?}"));
    let builder = PowerPlant::builder().without_signals().stop_on_failure();
    let orders = builder.emitter();
    let node = NetworkNode::zenoh(NAMES[number], settings);
    let plant = builder.install(node).install(Player).build().unwrap();
    let handle = plant.handle().clone();
    thread::spawn(move || {
        io::stdin()
            .lines()
            .map_while(Result::ok)
            .for_each(|line| orders.send(Order(line)));
        handle.shutdown();
    });
    plant.run().unwrap();
}
