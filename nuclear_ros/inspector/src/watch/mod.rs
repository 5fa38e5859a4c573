//! Listens to the plant, for as long as a browser keeps asking.

mod inbox;
mod reading;

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nuclear_ros_core::PlantHandle;
use nuclear_ros_core::extend::Tap;
use nuclear_ros_core::graph::{Graph, Node};
use nuclear_ros_core::statistics::Measuring;

pub(crate) use self::inbox::{Heard, Inbox};
pub(crate) use self::reading::Reading;

/// The watch ends this long after the last question.
const LEASE: Duration = Duration::from_secs(3);
/// Rates and latencies are of about this long.
const WINDOW: Duration = Duration::from_secs(4);

/// Starts a [`Watch`] when one is needed, and ends it when it no longer is.
pub(crate) struct Lookout {
    plant: PlantHandle,
    watch: Arc<Mutex<Option<Watch>>>,
}

impl Lookout {
    pub(crate) fn new(plant: PlantHandle) -> Self {
        let watch = Arc::default();
        Self { plant, watch }
    }

    pub(crate) fn look<T>(&self, look: impl FnOnce(&mut Watch) -> T) -> T {
        let mut watch = lock(&self.watch);
        let watch = watch.get_or_insert_with(|| {
            tokio::spawn(end_when_unused(self.watch.clone()));
            Watch::start(self.plant.clone())
        });
        watch.last_used = Instant::now();
        look(watch)
    }
}

async fn end_when_unused(shared: Arc<Mutex<Option<Watch>>>) {
    loop {
        tokio::time::sleep(LEASE / 3).await;
        let mut watch = lock(&shared);
        watch.take_if(|watch| watch.last_used.elapsed() > LEASE);
        let Some(watch) = &*watch else { return };
        watch.inboxes.0.values().for_each(|inbox| inbox.relax());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Measures every reaction and hears every message, until it is dropped.
pub(crate) struct Watch {
    plant: PlantHandle,
    pub(crate) graph: Graph,
    /// Changes with the graph.
    pub(crate) revision: u64,
    pub(crate) inboxes: Inboxes,
    /// Oldest first, and never empty.
    readings: VecDeque<Reading>,
    last_used: Instant,
    taps: Vec<Tap>,
    _measuring: Measuring,
}

impl Watch {
    fn start(plant: PlantHandle) -> Self {
        let mut watch = Self {
            graph: plant.graph(),
            revision: 0,
            inboxes: Inboxes::default(),
            readings: VecDeque::new(),
            last_used: Instant::now(),
            taps: Vec::new(),
            _measuring: plant.measure(),
            plant,
        };
        watch.adopt_graph();
        let first = Reading::of(&watch.plant, &watch.inboxes);
        watch.readings.push_back(first);
        watch
    }

    /// Notices reactions that have been bound or unbound.
    pub(crate) fn refresh(&mut self) {
        let graph = self.plant.graph();
        if graph != self.graph {
            self.graph = graph;
            self.adopt_graph();
        }
    }

    /// Calls `compare` with a reading from a few seconds ago, and one from now.
    pub(crate) fn window<T>(&mut self, compare: impl FnOnce(&Reading, &Reading) -> T) -> T {
        let now = Reading::of(&self.plant, &self.inboxes);
        let age = |reading: &Reading| now.real_time - reading.real_time;
        while self.readings.get(1).is_some_and(|it| age(it) > WINDOW) {
            self.readings.pop_front();
        }
        let result = compare(&self.readings[0], &now);
        if self.readings.back().is_none_or(|it| age(it) > WINDOW / 4) {
            self.readings.push_back(now);
        }
        result
    }

    fn adopt_graph(&mut self) {
        self.revision = hash(&format!("{:?}", self.graph));
        let edges = self.graph.reactors.iter().flat_map(|reactor| {
            let of_reactions = reactor.reactions.iter().flat_map(|it| &it.edges);
            of_reactions.chain(&reactor.edges)
        });
        let inboxes = Arc::make_mut(&mut self.inboxes.0);
        for node in edges.map(|edge| &edge.node) {
            let Some(id) = MessageId::of(node).filter(|id| !inboxes.contains_key(id)) else {
                continue;
            };
            let inbox = Arc::new(Inbox::new(self.plant.clock().clone()));
            inboxes.insert(id, inbox.clone());
            let tap = self.plant.tap(node, move |message| inbox.hear(message));
            self.taps.extend(tap);
        }
    }
}

/// Stands for a message type in URLs, since two types may share a name. It is exact as a JavaScript
/// number, and the same in each run of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct MessageId(u64);

impl MessageId {
    pub(crate) fn of(node: &Node) -> Option<Self> {
        (node.kind() == "message").then(|| Self(hash(node)))
    }
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() >> (u64::BITS - f64::MANTISSA_DIGITS)
}

/// One for each message type in the graph. Clones are cheap.
#[derive(Clone, Default)]
pub(crate) struct Inboxes(Arc<HashMap<MessageId, Arc<Inbox>>>);

impl Inboxes {
    pub(crate) fn get(&self, id: MessageId) -> Option<&Arc<Inbox>> {
        self.0.get(&id)
    }

    pub(crate) fn of(&self, node: &Node) -> Option<&Arc<Inbox>> {
        self.get(MessageId::of(node)?)
    }
}
