//! Three hosts on Zenoh, each a process in a network namespace of its own.
//!
//! The test runs itself again: for each scenario inside an outer namespace, which holds the switch and has no way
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

const TEST: &str = "hosts::hosts_outlast_a_partition_a_killed_peer_and_one_that_vanishes";
const ROLE: &str = "NUCLEAR_ROS_TEST_HOST";
const NAMES: [&str; 3] = ["ada", "bob", "cy"];

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// After this, `ros2 launch` would follow SIGINT with SIGTERM.
const LAUNCH_GRACE: Duration = Duration::from_secs(5);

/// Values of `net.ipv4.tcp_retries2`: Linux's own, and the one that docs/network.md advises.
const USUAL_TCP: u8 = 15;
const QUICK_TCP: u8 = 2;

#[test]
#[ignore = "needs network namespaces and iproute2"]
fn hosts_outlast_a_partition_a_killed_peer_and_one_that_vanishes() {
    match env::var(ROLE).as_deref() {
        Err(_) => {
            for scenario in ["match", "vanishing"] {
                let status = in_new_namespace(scenario, &["--map-root-user"]).status();
                assert!(status.unwrap().success(), "{scenario}");
            }
        }
        Ok("match") => play_a_match(),
        Ok("vanishing") => stop_just_after_a_peer_has_vanished(),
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

fn play_a_match() {
    ip("link add name switch up type bridge");
    let [mut ada, mut bob, mut cy] = [0, 1, 2].map(|number| Host::start(number, QUICK_TCP));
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
    let mut bob = Host::start(1, QUICK_TCP);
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

/// With the kernel's own settings, closing the link stalls one of Zenoh's threads for 10 s.
fn stop_just_after_a_peer_has_vanished() {
    ip("link add name switch up type bridge");
    let [mut ada, mut bob] = [0, 1].map(|number| Host::start(number, USUAL_TCP));
    ada.expect(["+bob", "bob: hello!"]);
    bob.expect(["+ada", "ada: hello!"]);

    ip(&format!("link set {} nomaster", bob.port));
    let vanished = Instant::now();
    // More than the link can hold, so that a reliable message is left waiting for it.
    let long = format!("bob reliably {}", "x".repeat(1_000_000));
    (0..10).for_each(|_| ada.order(&long));
    ada.expect(["-bob"]);
    let noticed = vanished.elapsed();
    assert!(
        noticed < PATIENCE / 2,
        "the message was waited for: {noticed:?}"
    );
    let asked = Instant::now();
    drop(ada.process.stdin.take());
    assert!(ada.process.wait().unwrap().success());
    assert!(asked.elapsed() < LAUNCH_GRACE, "{:?}", asked.elapsed());
}

struct Host {
    name: &'static str,
    process: Child,
    /// Its port on the switch.
    port: String,
    events: Receiver<String>,
}

impl Host {
    fn start(number: usize, tcp_retries: u8) -> Self {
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
        host.order(&tcp_retries.to_string());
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
    let mut tcp_retries = String::new();
    io::stdin().read_line(&mut tcp_retries).unwrap();
    ip(&format!("address add 192.0.2.{}/24 dev eth0", number + 1));
    // A robot that restarts keeps its hardware address.
    ip(&format!(
        "link set eth0 address 02:00:00:00:00:0{number} up"
    ));
    ip("link set lo up");
    // For this namespace alone.
    fs::write("/proc/sys/net/ipv4/tcp_retries2", tcp_retries).unwrap();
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
