//! Nodes and endpoints for the tests.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use nuclear_ros_interfaces::msg::std_msgs;
use nuclear_ros_interfaces::{RosMessage, RosType};

use crate::transport::{Endpoint, Incident, Node, Publisher, Subscription, Transport};
use crate::{Qos, RosArgs};

/// The bound on a wait for discovery or delivery. Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

/// A transport, and a topic that no other test uses.
pub(crate) struct Network {
    pub(crate) transport: Transport,
    pub(crate) name: String,
    /// Those of every endpoint.
    pub(crate) incidents: Receiver<Incident>,
    report: Sender<Incident>,
    nodes: Cell<u32>,
}

pub(crate) struct Writer {
    pub(crate) publisher: Box<dyn Publisher>,
    pub(crate) demand: Receiver<bool>,
}

pub(crate) struct Reader {
    _subscription: Box<dyn Subscription>,
    pub(crate) payloads: Receiver<Vec<u8>>,
}

impl Network {
    pub(crate) fn new(transport: Transport, test: &str) -> Self {
        let name = format!("/{test}_{}", std::process::id());
        let (report, incidents) = channel();
        Self {
            transport,
            name,
            incidents,
            report,
            nodes: Cell::new(0),
        }
    }

    /// They are called `node_1`, `node_2` and so on.
    pub(crate) fn node(&self) -> Box<dyn Node> {
        self.nodes.update(|nodes| nodes + 1);
        let name = RosArgs::default().node_name(&format!("node_{}", self.nodes.get()));
        self.transport
            .open(&name.unwrap(), None, &|| false)
            .unwrap()
    }

    pub(crate) fn endpoint(&self, ros_type: &'static RosType, qos: Qos) -> Endpoint {
        let report = self.report.clone();
        Endpoint::new(&self.name, ros_type, qos)
            .on_incident(move |incident| _ = report.send(incident.clone()))
    }

    pub(crate) fn topic(&self, qos: Qos) -> Endpoint {
        self.endpoint(std_msgs::String::ROS_TYPE, qos)
    }

    pub(crate) fn next_incident(&self) -> Incident {
        self.incidents.recv_timeout(PATIENCE).unwrap()
    }

    pub(crate) fn next_mismatch(&self) -> String {
        match self.next_incident() {
            Incident::Mismatch(mismatch) => mismatch.to_string(),
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn writer(&self, node: &dyn Node, qos: Qos) -> Writer {
        let (sender, demand) = channel();
        let on_demand = Box::new(move |wanted| _ = sender.send(wanted));
        let publisher = node.advertise(&self.topic(qos), on_demand).unwrap();
        Writer { publisher, demand }
    }

    pub(crate) fn reader(&self, node: &dyn Node, qos: Qos) -> Reader {
        let (sender, payloads) = channel();
        let on_payload = Box::new(move |payload| _ = sender.send(payload));
        Reader {
            _subscription: node.subscribe(&self.topic(qos), on_payload).unwrap(),
            payloads,
        }
    }
}

impl Writer {
    pub(crate) fn send(&self, payload: &[u8]) {
        self.publisher.publish(payload).unwrap();
    }

    pub(crate) fn next_demand(&self) -> bool {
        self.demand.recv_timeout(PATIENCE).unwrap()
    }

    /// Sends `payload` until discovery is over and it arrives. Returns the first thing heard.
    pub(crate) fn repeat_until_heard(&self, payload: &[u8], reader: &Reader) -> Vec<u8> {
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
    pub(crate) fn next(&self) -> Vec<u8> {
        self.payloads.recv_timeout(PATIENCE).unwrap()
    }
}

/// A `std_msgs/String` of `length` times `letter`. DDS pads a payload unless `length % 4 == 3`.
pub(crate) fn text(letter: u8, length: u32) -> Vec<u8> {
    let mut payload = [[0, 1, 0, 0], (length + 1).to_le_bytes()].concat();
    payload.extend((0..length).map(|_| letter).chain([0]));
    payload
}

pub(crate) const LATCHED: Qos = Qos::reliable(10).latched();

pub(crate) fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) fn encoded(message: &impl RosMessage) -> Vec<u8> {
    let mut payload = Vec::new();
    message.encode(&mut payload).unwrap();
    payload
}
