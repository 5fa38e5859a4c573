//! A transport within one process, which delivers before `publish` returns.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Endpoint, Node, OnDemand, OnPayload, Publisher, Subscription};
use crate::Error;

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

    pub(super) fn join(&self) -> Member {
        let id = self.0.lock().new_id();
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
    writers: BTreeMap<Id, Writer>,
    readers: BTreeMap<Id, Reader>,
}

struct Writer {
    node: Id,
    topic: Endpoint,
    on_demand: OnDemand,
    wanted: bool,
    latched: VecDeque<Vec<u8>>,
}

struct Reader {
    node: Id,
    topic: Endpoint,
    on_payload: OnPayload,
}

impl Graph {
    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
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
    fn reaches(&self, reader: &Reader) -> bool {
        self.node != reader.node
            && self.topic.name == reader.topic.name
            && self.topic.type_name == reader.topic.type_name
            && self.topic.qos.satisfies(reader.topic.qos)
    }
}

/// A node, a publisher or a subscription on the bus.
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
                .flat_map(|writer| &writer.latched)
                .for_each(|payload| (reader.on_payload)(payload));
        }
        let id = graph.new_id();
        graph.readers.insert(id, reader);
        graph.report_demand();
        Ok(Box::new(self.bus.member(id)))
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
            writer.latched.push_back(payload.to_vec());
        }
        let readers = graph.readers.values();
        readers
            .filter(|reader| writer.reaches(reader))
            .for_each(|reader| (reader.on_payload)(payload));
        Ok(())
    }
}

impl Subscription for Member {}

impl Drop for Member {
    fn drop(&mut self) {
        let mut graph = self.bus.0.lock();
        let removed = (
            graph.writers.remove(&self.id),
            graph.readers.remove(&self.id),
        );
        graph.report_demand();
        // A callback may own other members, whose drop takes the lock.
        drop(graph);
        drop(removed);
    }
}
