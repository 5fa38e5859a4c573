//! A stepped plant with an inspector, and the least of an HTTP client.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use nuclear_ros::inspector::{Inspector, Serving};
use nuclear_ros::{Builder, Probe, SteppedPlant};
use serde_json::Value;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn on_any_port() -> Inspector {
    Inspector::new().address((Ipv4Addr::LOCALHOST, 0))
}

pub(crate) struct Rig {
    pub(crate) plant: SteppedPlant,
    pub(crate) address: SocketAddr,
}

impl Rig {
    pub(crate) fn new(plant: Builder) -> Self {
        Self::with(plant, on_any_port())
    }

    pub(crate) fn with(plant: Builder, inspector: Inspector) -> Self {
        let serving = Probe::<Serving>::new();
        let plant = plant.install(inspector).install(serving.clone());
        let mut plant = plant.stepped().unwrap();
        plant.settle();
        let address = serving.take()[0].address;
        Self { plant, address }
    }

    pub(crate) fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    pub(crate) fn ask(&self, method_and_path: &str, headers: &[&str]) -> Response {
        let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
        let request = format!("{method_and_path} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n");
        let mut text = String::new();
        self.send(&request).read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    pub(crate) fn get(&self, path: &str) -> Response {
        self.ask(&format!("GET {path}"), &["Host: localhost"])
    }

    pub(crate) fn json(&self, path: &str) -> Value {
        let response = self.get(path);
        assert_eq!(response.status, 200, "{path}: {}", response.body);
        serde_json::from_str(&response.body).unwrap()
    }

    /// The id of a message type. Asking for it starts the watch.
    pub(crate) fn id_of(&self, name: &str) -> Value {
        let graph = self.json("/api/graph");
        let edges = items(&graph["reactors"]).iter().flat_map(|reactor| {
            let reactions = items(&reactor["reactions"]).iter();
            reactions
                .chain([reactor])
                .flat_map(|it| items(&it["edges"]))
        });
        find(edges, "name", name)["message"].clone()
    }
}

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) head: String,
    pub(crate) body: String,
}

pub(crate) fn items(array: &Value) -> &Vec<Value> {
    array.as_array().unwrap()
}

pub(crate) fn find<'a>(
    items: impl IntoIterator<Item = &'a Value>,
    key: &str,
    value: impl Into<Value>,
) -> &'a Value {
    let value = value.into();
    let found = items.into_iter().find(|item| item[key] == value);
    found.unwrap_or_else(|| panic!("nothing has {key}: {value}"))
}

/// The server has a thread of its own, on the real clock.
pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
