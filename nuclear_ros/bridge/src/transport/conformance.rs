//! What every transport must do. Each test runs once for each transport.

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::{Endpoint, MemoryBus, Node, Publisher, Subscription, Transport};
use crate::{Qos, RosArgs};

/// The bound on a wait for discovery or delivery. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(20);

macro_rules! for_each_transport {
    ($($test:ident),* $(,)?) => {
        mod memory {
            use super::*;
            $(#[test] fn $test() {
                super::$test(&Network::new(Transport::Memory(MemoryBus::new()), stringify!($test)));
            })*
        }

        #[cfg(feature = "ros")]
        mod rcl {
            use super::*;
            $(#[test] fn $test() {
                super::$test(&Network::new(Transport::Ros, stringify!($test)));
            })*
        }
    };
}

for_each_transport![
    messages_arrive_whole_and_in_order,
    demand_follows_the_subscriptions,
    a_node_does_not_hear_itself,
    a_nodes_own_subscription_is_not_demand,
    a_late_subscription_gets_the_last_latched_messages,
    a_reliable_subscription_does_not_hear_a_best_effort_publisher,
    a_payload_is_carried_without_being_checked,
];

/// A transport, and a topic that no other test uses.
struct Network {
    transport: Transport,
    topic: String,
}

struct Writer {
    publisher: Box<dyn Publisher>,
    demand: Receiver<bool>,
}

struct Reader {
    _subscription: Box<dyn Subscription>,
    payloads: Receiver<Vec<u8>>,
}

impl Network {
    fn new(transport: Transport, test: &str) -> Self {
        let topic = format!("/{test}_{}", std::process::id());
        Self { transport, topic }
    }

    fn node(&self) -> Box<dyn Node> {
        let name = RosArgs::default().node_name("conformance").unwrap();
        self.transport.open(&name, None).unwrap()
    }

    fn topic(&self, qos: Qos) -> Endpoint {
        Endpoint {
            name: self.topic.clone(),
            type_name: "std_msgs/msg/String",
            qos,
        }
    }

    fn writer(&self, node: &dyn Node, qos: Qos) -> Writer {
        let (sender, demand) = channel();
        let on_demand = Box::new(move |wanted| _ = sender.send(wanted));
        let publisher = node.advertise(&self.topic(qos), on_demand).unwrap();
        Writer { publisher, demand }
    }

    fn reader(&self, node: &dyn Node, qos: Qos) -> Reader {
        let (sender, payloads) = channel();
        let on_payload = Box::new(move |payload: &[u8]| _ = sender.send(payload.to_vec()));
        Reader {
            _subscription: node.subscribe(&self.topic(qos), on_payload).unwrap(),
            payloads,
        }
    }
}

impl Writer {
    fn send(&self, payload: &[u8]) {
        self.publisher.publish(payload).unwrap();
    }

    fn next_demand(&self) -> bool {
        self.demand.recv_timeout(PATIENCE).unwrap()
    }

    /// Sends `payload` until discovery is over and it arrives. Returns the first thing heard.
    fn repeat_until_heard(&self, payload: &[u8], reader: &Reader) -> Vec<u8> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.send(payload);
            match reader.payloads.recv_timeout(Duration::from_millis(20)) {
                Ok(heard) => return heard,
                Err(_) => assert!(Instant::now() < deadline, "nothing arrived"),
            }
        }
    }
}

impl Reader {
    fn next(&self) -> Vec<u8> {
        self.payloads.recv_timeout(PATIENCE).unwrap()
    }
}

/// A `std_msgs/String` of `length` times `letter`. DDS pads a payload unless `length % 4 == 3`.
fn text(letter: u8, length: u32) -> Vec<u8> {
    let mut payload = [[0, 1, 0, 0], (length + 1).to_le_bytes()].concat();
    payload.extend((0..length).map(|_| letter).chain([0]));
    payload
}

const LATCHED: Qos = Qos::reliable(10).latched();

fn messages_arrive_whole_and_in_order(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let (writer, reader) = (network.writer(&*a, LATCHED), network.reader(&*b, LATCHED));
    let messages = [text(b'a', 3), text(b'b', 4_000_003), text(b'c', 7)];
    messages.iter().for_each(|message| writer.send(message));
    for message in messages {
        assert!(reader.next() == message);
    }
}

fn demand_follows_the_subscriptions(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let writer = network.writer(&*a, Qos::default());
    for _ in 0..2 {
        assert!(writer.demand.try_recv().is_err());
        let reader = network.reader(&*b, Qos::default());
        assert!(writer.next_demand());
        drop(reader);
        assert!(!writer.next_demand());
    }
}

fn a_node_does_not_hear_itself(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let (own_writer, own_reader) = (network.writer(&*a, LATCHED), network.reader(&*a, LATCHED));
    let (other_writer, other_reader) = (network.writer(&*b, LATCHED), network.reader(&*b, LATCHED));
    own_writer.send(&text(b'a', 3));
    assert_eq!(other_reader.next(), text(b'a', 3));
    other_writer.send(&text(b'b', 3));
    assert_eq!(own_reader.next(), text(b'b', 3));
}

fn a_nodes_own_subscription_is_not_demand(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let _own_reader = network.reader(&*a, Qos::default());
    let writer = network.writer(&*a, Qos::default());
    let other_reader = network.reader(&*b, Qos::default());
    assert!(writer.next_demand());
    drop(other_reader);
    assert!(!writer.next_demand());
}

fn a_late_subscription_gets_the_last_latched_messages(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let writer = network.writer(&*a, Qos::reliable(2).latched());
    for letter in *b"abc" {
        writer.send(&text(letter, 3));
    }
    let reader = network.reader(&*b, LATCHED);
    assert_eq!(reader.next(), text(b'b', 3));
    assert_eq!(reader.next(), text(b'c', 3));
}

fn a_reliable_subscription_does_not_hear_a_best_effort_publisher(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let strict = network.reader(&*b, Qos::reliable(10));
    let lenient = network.reader(&*b, Qos::best_effort(10));
    let (lossy, sure) = (text(b'a', 3), text(b'b', 3));

    let writer = network.writer(&*a, Qos::best_effort(10));
    assert_eq!(writer.repeat_until_heard(&lossy, &lenient), lossy);
    let writer = network.writer(&*a, Qos::reliable(10));
    assert_eq!(writer.repeat_until_heard(&sure, &strict), sure);
}

fn a_payload_is_carried_without_being_checked(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let (writer, reader) = (network.writer(&*a, LATCHED), network.reader(&*b, LATCHED));
    let lying_length = [0, 1, 0, 0, 0xff, 0xff, 0xff, 0x7f];
    writer.send(&lying_length);
    assert_eq!(reader.next(), lying_length);
}
