//! Lets a recorder overhear a plant's topics, and a player feed its imports, on any transport.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use nuclear_ros_core::PlantHandle;
use nuclear_ros_interfaces::RosType;
use parking_lot::{Mutex, RwLock};

use crate::host::Host;
use crate::transport::{
    Client, Endpoint, Node, OnDemand, OnPayload, OnRequest, Publisher, Server, Subscription,
};
use crate::{Direction, Error};

/// Hears the CDR of each message on one [`Line`], on whichever thread handles it.
pub type Listener = Box<dyn Fn(&[u8]) + Send + Sync>;

type Choose = Box<dyn Fn(&Line) -> Option<Listener> + Send + Sync>;

/// The plant's service that knows every open publisher and subscription of its bridges.
#[derive(Default)]
pub struct Wiretap {
    state: Mutex<State>,
    is_muted: AtomicBool,
}

#[derive(Default)]
struct State {
    lines: Vec<Weak<Line>>,
    choosers: Vec<Choose>,
}

impl Wiretap {
    /// Offers `choose` each line, now and whenever one opens. An export that it listens to runs as
    /// if it had a subscriber.
    pub fn listen(&self, choose: impl Fn(&Line) -> Option<Listener> + Send + Sync + 'static) {
        let mut state = self.state.lock();
        for line in state.lines.iter().filter_map(Weak::upgrade) {
            line.offer_to(&choose);
        }
        state.choosers.push(Box::new(choose));
    }

    /// The lines that are open.
    pub fn lines(&self) -> Vec<Arc<Line>> {
        let state = self.state.lock();
        state.lines.iter().filter_map(Weak::upgrade).collect()
    }

    /// From now on, subscriptions hear only what they are [fed](Line::feed).
    pub fn mute(&self) {
        self.is_muted.store(true, Relaxed);
    }

    /// The full name of a topic, as the plant's node would have it, or else in the root namespace.
    pub fn resolve(plant: &PlantHandle, topic: &str) -> String {
        let by_node = Host::of(plant).and_then(|host| host.args.topic_name(&host.name, topic).ok());
        by_node.unwrap_or_else(|| format!("/{}", topic.trim_start_matches(['/', '~'])))
    }

    pub(crate) fn attach(self: Arc<Self>, node: Box<dyn Node>) -> Box<dyn Node> {
        Box::new(Tapped { node, tap: self })
    }

    fn add(&self, line: &Arc<Line>) {
        let mut state = self.state.lock();
        state.lines.retain(|line| line.strong_count() > 0);
        state.lines.push(Arc::downgrade(line));
        for choose in &state.choosers {
            line.offer_to(choose);
        }
    }
}

/// Those who listen to one endpoint.
#[derive(Default)]
pub(crate) struct Audience(RwLock<Vec<Listener>>);

impl Audience {
    pub(crate) fn hear(&self, payload: &[u8]) {
        self.0.read().iter().for_each(|listener| listener(payload));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.read().is_empty()
    }
}

/// One publisher or subscription.
pub struct Line {
    endpoint: Endpoint,
    end: End,
}

enum End {
    Out {
        /// Locked, so that the last call is the one that knew the most.
        on_demand: Mutex<OnDemand>,
        /// The node publishes `/tf_static` as it opens, and a recorder may be installed later.
        latched: Mutex<Option<Vec<u8>>>,
    },
    In(OnPayload),
}

impl Line {
    /// The topic's full name.
    pub fn topic(&self) -> &str {
        &self.endpoint.name
    }

    /// The name that the program gave an export or import, before namespaces and remapping.
    pub fn declared(&self) -> Option<&str> {
        self.endpoint.declared.as_deref()
    }

    /// An export's or import's key in the bridge's configuration, which tells two of one topic apart.
    pub fn key(&self) -> Option<&str> {
        self.endpoint.key.as_deref()
    }

    /// The topic's type.
    pub fn ros_type(&self) -> &'static RosType {
        self.endpoint.ros_type
    }

    /// Whether it publishes or subscribes.
    pub fn direction(&self) -> Direction {
        match self.end {
            End::Out { .. } => Direction::Export,
            End::In(_) => Direction::Import,
        }
    }

    /// Whether a subscriber that comes late gets its last messages.
    pub fn is_latched(&self) -> bool {
        self.endpoint.qos.latched
    }

    /// Its QoS, as in version 9 of rosbag2's `offered_qos_profiles`.
    pub fn qos_yaml(&self) -> String {
        let qos = self.endpoint.qos;
        let pick = |is_first, first, second| if is_first { first } else { second };
        let time = |limit: Option<Duration>| {
            let time = limit.unwrap_or(Duration::from_nanos(i64::MAX as u64));
            let (sec, nsec) = (time.as_secs(), time.subsec_nanos());
            format!("\n    sec: {sec}\n    nsec: {nsec}")
        };
        format!(
            "- history: {}\n  depth: {}\n  reliability: {}\n  durability: {}\n  deadline:{}\n  \
             lifespan:{}\n  liveliness: {}\n  liveliness_lease_duration:{}\n  \
             avoid_ros_namespace_conventions: false",
            pick(qos.keep_all, "keep_all", "keep_last"),
            qos.depth,
            pick(qos.reliable, "reliable", "best_effort"),
            pick(qos.latched, "transient_local", "volatile"),
            time(qos.deadline),
            time(qos.lifespan),
            pick(qos.manual_liveliness, "manual_by_topic", "automatic"),
            time(qos.lease),
        )
    }

    /// Hands a subscription a payload, as if another node had published it.
    pub fn feed(&self, payload: &[u8]) {
        self.deliver(payload.to_vec());
    }

    fn deliver(&self, payload: Vec<u8>) {
        let End::In(on_payload) = &self.end else {
            return;
        };
        // An import is overheard later, in the task that takes it, so that a replay can do the same.
        if self.declared().is_none() {
            self.endpoint.audience.hear(&payload);
        }
        on_payload(payload);
    }

    fn overhear(&self, published: &[u8]) {
        if let End::Out { latched, .. } = &self.end
            && self.is_latched()
            && self.declared().is_none()
        {
            *latched.lock() = Some(published.to_vec());
        }
        self.endpoint.audience.hear(published);
    }

    fn offer_to(&self, choose: &dyn Fn(&Self) -> Option<Listener>) {
        let Some(listener) = choose(self) else {
            return;
        };
        if let End::Out { latched, .. } = &self.end
            && let Some(payload) = &*latched.lock()
        {
            listener(payload);
        }
        self.endpoint.audience.0.write().push(listener);
        self.demand(true);
    }

    fn demand(&self, is_wanted: bool) {
        if let End::Out { on_demand, .. } = &self.end {
            let on_demand = on_demand.lock();
            on_demand(is_wanted || !self.endpoint.audience.is_empty());
        }
    }
}

struct Tapped {
    node: Box<dyn Node>,
    tap: Arc<Wiretap>,
}

/// A publisher or subscription, which keeps its line open.
struct Open<T: ?Sized> {
    inner: Box<T>,
    line: Arc<Line>,
}

impl Node for Tapped {
    fn advertise(
        &self,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Box<dyn Publisher>, Error> {
        let end = End::Out {
            on_demand: Mutex::new(on_demand),
            latched: Mutex::default(),
        };
        let endpoint = topic.clone();
        let line = Arc::new(Line { endpoint, end });
        let demanded = line.clone();
        let on_demand = Box::new(move |is_wanted| demanded.demand(is_wanted));
        let inner = self.node.advertise(topic, on_demand)?;
        self.tap.add(&line);
        Ok(Box::new(Open { inner, line }))
    }

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error> {
        let (endpoint, end) = (topic.clone(), End::In(on_payload));
        let line = Arc::new(Line { endpoint, end });
        self.tap.add(&line);
        let (tap, fed) = (self.tap.clone(), line.clone());
        let on_payload = Box::new(move |payload| {
            if !tap.is_muted.load(Relaxed) {
                fed.deliver(payload);
            }
        });
        let inner = self.node.subscribe(topic, on_payload)?;
        Ok(Box::new(Open { inner, line }))
    }

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error> {
        self.node.serve(service, on_request)
    }

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error> {
        self.node.client(service)
    }
}

impl Publisher for Open<dyn Publisher> {
    fn publish(&self, payload: &[u8]) -> Result<(), Error> {
        self.line.overhear(payload);
        self.inner.publish(payload)
    }

    fn publish_from(&self, buffer: &mut Vec<u8>) -> Result<(), Error> {
        self.line.overhear(buffer);
        self.inner.publish_from(buffer)
    }
}

impl Subscription for Open<dyn Subscription> {}
