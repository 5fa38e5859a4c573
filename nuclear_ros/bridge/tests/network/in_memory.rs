//! Stepped plants on one clock and one network.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use nuclear_ros::network::{
    MemoryNetwork, Network, NetworkCounters, NetworkEmit, NetworkJoin, NetworkLeave, NetworkNode,
};
use nuclear_ros::{Builder, Clock, Message, PowerPlant, Reactions, Reactor, SteppedPlant, Trigger};
use serde::{Deserialize, Serialize};

#[derive(Message, Serialize, Deserialize)]
struct Call(String);

fn call(text: &str) -> Call {
    Call(text.to_owned())
}

/// Writes down what it hears, and lets the test have its emitter.
#[derive(Clone, Default)]
struct Player {
    events: Arc<Mutex<Vec<String>>>,
    calls: Arc<Mutex<Option<NetworkEmit<Call>>>>,
}

impl Player {
    fn note(&self, event: String) {
        self.events.lock().unwrap().push(event);
    }

    fn hear(&self, call: Network<Call>) {
        let mark = if call.is_reliable() { "!" } else { "" };
        let Call(text) = &*call;
        self.note(format!("{}: {:.10}{mark}", call.sender(), text));
    }
}

impl Reactor for Player {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::hear);
        reactions.on(|this: &Self, _: Option<Trigger<Call>>| this.note("local".into()));
        reactions
            .on(|this: &Self, join: Trigger<NetworkJoin>| this.note(format!("+{}", join.peer)));
        reactions
            .on(|this: &Self, left: Trigger<NetworkLeave>| this.note(format!("-{}", left.peer)));
        let keep =
            |this: &Self, calls: NetworkEmit<Call>| *this.calls.lock().unwrap() = Some(calls);
        reactions.on(keep).startup();
    }
}

/// A reactor whose reactions a test gives.
struct Extra(fn(&mut Reactions<Extra>));

impl Reactor for Extra {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        (self.0)(reactions);
    }
}

struct Robot {
    plant: SteppedPlant,
    player: Player,
    counters: NetworkCounters,
}

impl Robot {
    fn new(name: &str, network: &MemoryNetwork) -> Self {
        Self::within(PowerPlant::builder(), name, network)
    }

    fn within(builder: Builder, name: &str, network: &MemoryNetwork) -> Self {
        let (node, player) = (NetworkNode::in_memory(name, network), Player::default());
        let counters = node.counters();
        let plant = builder
            .install(player.clone())
            .install(node)
            .stepped()
            .unwrap();
        Self {
            plant,
            player,
            counters,
        }
    }

    /// Robots that have already seen each other join.
    fn team<const N: usize>(names: [&str; N], network: &MemoryNetwork) -> [Self; N] {
        let mut team = names.map(|name| Self::new(name, network));
        team.iter_mut().for_each(|robot| drop(robot.events()));
        team
    }

    fn calls(&self) -> NetworkEmit<Call> {
        self.player.calls.lock().unwrap().clone().unwrap()
    }

    /// What happened since the last call.
    fn events(&mut self) -> String {
        self.plant.settle();
        std::mem::take(&mut *self.player.events.lock().unwrap()).join(", ")
    }
}

#[test]
fn a_message_goes_to_all_others_or_to_those_of_one_name() {
    let mut team = Robot::team(["ada", "bob", "cy", "cy"], &MemoryNetwork::new());
    let calls = team[0].calls();
    calls.send(&call("all")).unwrap();
    calls.to("bob").reliable().send(&call("pass")).unwrap();
    assert_eq!(
        team.each_mut().map(Robot::events),
        ["", "ada: all, ada: pass!", "ada: all", "ada: all"]
    );
    calls.to("cy").send(&call("both")).unwrap();
    assert_eq!(
        team.each_mut().map(Robot::events),
        ["", "", "ada: both", "ada: both"]
    );
}

#[test]
fn a_message_for_an_unknown_name_is_counted() {
    let mut team = Robot::team(["ada", "bob"], &MemoryNetwork::new());
    team[0].calls().to("*").send(&call("anyone")).unwrap();
    assert_eq!(team.each_mut().map(Robot::events), ["", ""]);
    let counts = team[0].counters.read();
    assert_eq!((counts.sent, counts.unaddressed), (0, 1));
}

#[test]
fn peers_join_and_leave_after_their_last_words() {
    let network = MemoryNetwork::new();
    let mut ada = Robot::new("ada", &network);
    let farewell = Extra(|reactions| {
        reactions
            .on(|_: &Extra, calls: NetworkEmit<Call>| calls.send(&call("bye")))
            .shutdown();
    });
    let mut bob = Robot::within(PowerPlant::builder().install(farewell), "bob", &network);
    assert_eq!([ada.events(), bob.events()], ["+bob", "+ada"]);
    bob.plant.shutdown().unwrap();
    assert_eq!(ada.events(), "bob: bye, -bob");
}

#[test]
fn a_partition_loses_what_is_sent_across_it_until_it_heals() {
    let network = MemoryNetwork::new();
    let mut team = Robot::team(["ada", "bob", "cy"], &network);
    for (reachable, expected) in [
        (false, ["-cy", "-cy, ada: hi!", "-ada, -bob"]),
        (true, ["+cy", "+cy, ada: hi!", "+ada, +bob, ada: hi!"]),
    ] {
        network.set_reachable("cy", reachable);
        team[0].calls().reliable().send(&call("hi")).unwrap();
        assert_eq!(team.each_mut().map(Robot::events), expected);
    }
}

#[test]
fn plants_on_one_clock_hear_each_other_as_they_advance() {
    let (network, clock) = (MemoryNetwork::new(), Clock::simulated());
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| {
        let beacon = Extra(|reactions| {
            let beat = |_: &Extra, calls: NetworkEmit<Call>| calls.send(&call("beat"));
            reactions.on(beat).every(Duration::from_millis(500));
        });
        Robot::within(
            PowerPlant::builder().clock(clock.clone()).install(beacon),
            name,
            &network,
        )
    });
    SteppedPlant::advance_together(
        &mut [&mut ada.plant, &mut bob.plant],
        Duration::from_secs(60),
    );
    assert_eq!(
        [&ada, &bob].map(|robot| robot.counters.read().received),
        [120, 120]
    );
    assert_eq!(bob.events().matches("ada: beat").count(), 120);
}

#[test]
fn a_peers_type_of_the_same_name_and_another_shape_is_counted_and_dropped() {
    #[derive(Serialize)]
    struct Call {
        number: u32,
    }

    let network = MemoryNetwork::new();
    let mut ada = Robot::new("ada", &network);
    let other = Extra(|reactions| {
        let send = |_: &Extra, calls: NetworkEmit<Call>, _: Trigger<NetworkJoin>| {
            calls.send(&Call { number: 1 })
        };
        reactions.on(send);
    });
    Robot::within(PowerPlant::builder().install(other), "bob", &network)
        .plant
        .settle();
    assert_eq!(ada.events(), "+bob, -bob");
    assert_eq!(ada.counters.read().undecodable, 1);
}

#[test]
fn a_message_that_is_too_large_is_an_error_for_its_sender() {
    let [ada] = Robot::team(["ada"], &MemoryNetwork::new());
    let error = ada.calls().send(&Call("x".repeat(5 << 20))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot send Call of 5242885 bytes: the network's largest message is 4194304 bytes"
    );
}

#[test]
fn neither_a_slow_sender_nor_a_slow_reader_holds_more_than_64_mebibytes() {
    let [mut ada, mut bob] = Robot::team(["ada", "bob"], &MemoryNetwork::new());
    let large = Call("x".repeat(4_000_000));
    for _ in 0..2 {
        (0..20).for_each(|_| ada.calls().send(&large).unwrap());
        ada.plant.settle();
    }
    let (sender, reader) = (ada.counters.read(), bob.counters.read());
    assert_eq!((sender.sent, sender.unsent), (32, 8));
    assert_eq!((reader.received, reader.overflowed), (16, 16));

    bob.events();
    ada.calls().send(&large).unwrap();
    assert_eq!([ada.events(), bob.events()], ["", "ada: xxxxxxxxxx"]);
}

#[test]
fn another_trigger_gets_the_last_message_that_arrived() {
    let network = MemoryNetwork::new();
    let echo = Extra(|reactions| {
        reactions.on(
            |_: &Extra, last: Network<Call>, _: Trigger<NetworkJoin>, to: NetworkEmit<Call>| {
                to.to("cy").send(&last)
            },
        );
    });
    let mut ada = Robot::within(PowerPlant::builder().install(echo), "ada", &network);
    let mut bob = Robot::new("bob", &network);
    bob.calls().send(&call("old news")).unwrap();
    while bob.plant.settle() | ada.plant.settle() {}
    let mut cy = Robot::new("cy", &network);
    ada.plant.settle();
    assert_eq!(cy.events(), "+ada, +bob, ada: old news");
}

#[test]
fn mistakes_fail_the_build_and_say_what_to_do() {
    #[derive(Deserialize)]
    struct Call;

    let node = |name| NetworkNode::in_memory(name, &MemoryNetwork::new());
    let player = || PowerPlant::builder().install(Player::default());
    let namesake = Extra(|reactions| _ = reactions.on(|_: &Extra, _: Network<Call>| {}));
    for (builder, advice) in [
        (
            player().install(node("a/*")),
            "`a/*` is not a valid name on the network",
        ),
        (
            player().install(node("a")).install(node("b")),
            "a plant can have only one",
        ),
        (
            player().install(node("a")).install(namesake),
            "two different types are both Call",
        ),
    ] {
        let error = builder.stepped().unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_stepped_plant_that_installs_no_node_is_alone() {
    let greeter = Extra(|reactions| _ = reactions.on(|_: &Extra, _: Trigger<NetworkJoin>| {}));
    let (builder, player) = (PowerPlant::builder().install(greeter), Player::default());
    let mut plant = builder.install(player.clone()).stepped().unwrap();
    let calls = player.calls.lock().unwrap().clone().unwrap();
    let _measuring = plant.handle().measure();
    calls.send(&call("anyone?")).unwrap();
    plant.settle();

    let statistics = plant.handle().statistics();
    let send = statistics.iter().find(|it| it.name == "NetworkNode::send");
    assert_eq!(send.unwrap().running.count(), 1);
    assert!(player.events.lock().unwrap().is_empty());
}

#[test]
#[cfg(not(feature = "zenoh"))]
fn without_zenoh_a_real_plant_with_no_node_is_told_what_to_do() {
    let builder = PowerPlant::builder().install(Player::default());
    let error = builder.build().unwrap_err().to_string();
    assert!(error.contains("turn on the `zenoh` feature"), "{error}");
}
