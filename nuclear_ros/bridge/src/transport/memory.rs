//! A transport within one process, which delivers before `publish` returns.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::incident::{Remote, Role};
use super::service::PendingCalls;
use super::{
    Call, Client, Endpoint, Node, OnDemand, OnPayload, OnRequest, OnResponse, Publisher, Reply,
    Server, Subscription,
};
use crate::Error;
use crate::names::NodeName;

/// A stand-in for the ROS network, so that a test can join two power plants with no ROS, no
/// sockets and no threads. It matches topics by name, type and QoS, as DDS does.
///
/// Clones are the same bus. Give one to each bridge, in [`Transport::Memory`](super::Transport).
#[derive(Clone, Default)]
pub struct MemoryBus(Arc<Mutex<Graph>>);

impl MemoryBus {
    /// A bus that no node has joined.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn join(&self, name: &NodeName) -> Member {
        let mut graph = self.0.lock();
        let id = graph.new_id();
        let name = Remote::node_name(name.namespace(), name.name());
        graph.nodes.insert(id, name);
        self.member(id)
    }

    fn member(&self, id: Id) -> Member {
        Member {
            bus: self.clone(),
            id,
        }
    }
}

impl fmt::Debug for MemoryBus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("MemoryBus").finish_non_exhaustive()
    }
}

type Id = u64;

#[derive(Default)]
struct Graph {
    last_id: Id,
    nodes: BTreeMap<Id, String>,
    writers: BTreeMap<Id, Writer>,
    readers: BTreeMap<Id, Reader>,
    servers: BTreeMap<Id, Arc<Responder>>,
}

struct Writer {
    node: Id,
    topic: Endpoint,
    on_demand: OnDemand,
    wanted: bool,
    latched: VecDeque<(Instant, Vec<u8>)>,
}

struct Reader {
    node: Id,
    topic: Endpoint,
    on_payload: OnPayload,
}

struct Responder {
    service: Endpoint,
    on_request: OnRequest,
}

impl Graph {
    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    fn report_mismatches(&self) {
        let remote = |node, topic| Remote::of(self.nodes.get(&node).map_or("", |name| name), topic);
        for writer in self.writers.values() {
            let readers = self.readers.values();
            for reader in readers.filter(|reader| writer.shares_topic_with(reader)) {
                let (offered, requested) = (&writer.topic, &reader.topic);
                offered.compare(Role::Publisher, &remote(reader.node, requested));
                requested.compare(Role::Subscription, &remote(writer.node, offered));
            }
        }
    }

    fn report_demand(&mut self) {
        for writer in self.writers.values_mut() {
            let wanted = self.readers.values().any(|reader| writer.reaches(reader));
            if wanted != writer.wanted {
                writer.wanted = wanted;
                (writer.on_demand)(wanted);
            }
        }
    }
}

impl Writer {
    fn shares_topic_with(&self, reader: &Reader) -> bool {
        self.node != reader.node && self.topic.name == reader.topic.name
    }

    fn reaches(&self, reader: &Reader) -> bool {
        self.shares_topic_with(reader)
            && self.topic.type_name == reader.topic.type_name
            && self.topic.qos.satisfies(reader.topic.qos)
    }

    fn unexpired(&self) -> impl Iterator<Item = &[u8]> {
        let lifespan = self.topic.qos.lifespan;
        self.latched
            .iter()
            .filter(move |(sent, _)| lifespan.is_none_or(|lifespan| sent.elapsed() < lifespan))
            .map(|(_, payload)| payload.as_slice())
    }
}

/// A node, publisher, subscription or server on the bus.
pub(super) struct Member {
    bus: MemoryBus,
    id: Id,
}

impl Node for Member {
    fn advertise(
        &self,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Box<dyn Publisher>, Error> {
        let writer = Writer {
            node: self.id,
            topic: topic.clone(),
            on_demand,
            wanted: false,
            latched: VecDeque::new(),
        };
        let mut graph = self.bus.0.lock();
        let id = graph.new_id();
        graph.writers.insert(id, writer);
        graph.report_mismatches();
        graph.report_demand();
        Ok(Box::new(self.bus.member(id)))
    }

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error> {
        let reader = Reader {
            node: self.id,
            topic: topic.clone(),
            on_payload,
        };
        let mut graph = self.bus.0.lock();
        if topic.qos.latched {
            let writers = graph.writers.values();
            writers
                .filter(|writer| writer.reaches(&reader))
                .flat_map(Writer::unexpired)
                .for_each(|payload| (reader.on_payload)(payload.to_vec()));
        }
        let id = graph.new_id();
        graph.readers.insert(id, reader);
        graph.report_mismatches();
        graph.report_demand();
        Ok(Box::new(self.bus.member(id)))
    }

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error> {
        let service = service.clone();
        let mut graph = self.bus.0.lock();
        let id = graph.new_id();
        graph.servers.insert(
            id,
            Arc::new(Responder {
                service,
                on_request,
            }),
        );
        Ok(Box::new(self.bus.member(id)))
    }

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error> {
        Ok(Box::new(Caller {
            bus: self.bus.clone(),
            service: service.clone(),
            pending: PendingCalls::default(),
        }))
    }
}

impl Publisher for Member {
    fn publish(&self, payload: &[u8]) -> Result<(), Error> {
        let graph = &mut *self.bus.0.lock();
        let writer = graph
            .writers
            .get_mut(&self.id)
            .expect("a publisher stays in the graph until it is dropped");
        if writer.topic.qos.latched {
            if writer.latched.len() == writer.topic.qos.depth {
                writer.latched.pop_front();
            }
            writer.latched.push_back((Instant::now(), payload.to_vec()));
        }
        let readers = graph.readers.values();
        readers
            .filter(|reader| writer.reaches(reader))
            .for_each(|reader| (reader.on_payload)(payload.to_vec()));
        Ok(())
    }
}

impl Subscription for Member {}

impl Server for Member {}

impl Drop for Member {
    fn drop(&mut self) {
        let mut graph = self.bus.0.lock();
        let removed = (
            graph.writers.remove(&self.id),
            graph.readers.remove(&self.id),
            graph.servers.remove(&self.id),
            graph.nodes.remove(&self.id),
        );
        graph.report_demand();
        // A callback may own other members, whose drop takes the lock.
        drop(graph);
        drop(removed);
    }
}

struct Caller {
    bus: MemoryBus,
    service: Endpoint,
    pending: PendingCalls,
}

impl Caller {
    fn server(&self) -> Option<Arc<Responder>> {
        let graph = self.bus.0.lock();
        let wanted = (&self.service.name, self.service.type_name);
        let mut servers = graph.servers.values();
        servers
            .find(|server| (&server.service.name, server.service.type_name) == wanted)
            .cloned()
    }
}

impl Client for Caller {
    fn server_is_ready(&self) -> bool {
        self.server().is_some()
    }

    fn call(&self, request: &[u8], on_response: OnResponse) -> Result<Call, Error> {
        let call = self.pending.add(on_response);
        if let Some(server) = self.server() {
            let answer = call.answerer();
            let reply = Reply::new(move |response| {
                answer(response);
                Ok(())
            });
            (server.on_request)(request, reply);
        }
        Ok(call)
    }
}
