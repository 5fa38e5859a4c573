//! The reactor that puts a plant on a network.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::{fmt, fs};

use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{BoxError, PlantHandle, Pool, Reactions, Reactor};
use parking_lot::Mutex;

use super::hub::{Hub, Installed};
use super::link::{Link, OnPresence, Parcel};
use super::{MemoryNetwork, NetworkCounters, NetworkJoin, NetworkLeave, Peer};
use crate::Error;
use crate::backlog::{Backlog, Oldest};
use crate::transport::GiveUp;

/// How many messages may wait to be sent, of each reliability.
const MAX_WAITING: usize = 10_000;

/// A thread for each reliability, so that a reliable message that waits holds up no other.
const POOL: Pool = Pool::new("network").threads(2);

type Open = dyn Fn(&str, GiveUp<'_>) -> Result<Arc<dyn Link>, Error> + Send + Sync;

/// The reactor that gives a plant its name and its place on a network. See [the module](super).
///
/// A name is up to 255 ASCII letters, digits, `_`, `-` and `.`. The plant joins when it starts, and
/// leaves when it ends, after the last messages of its shutdown reactions.
///
/// A plant that uses the network and installs none gets one that is named after the host, on Zenoh
/// with the environment's settings. On a virtual clock, that one is alone on a [`MemoryNetwork`].
#[must_use = "a node does nothing until it is installed"]
pub struct NetworkNode {
    name: String,
    open: Box<Open>,
    link: Option<Arc<dyn Link>>,
    peers: Arc<Mutex<BTreeSet<Peer>>>,
    counters: NetworkCounters,
}

impl NetworkNode {
    /// The size of the largest message, as encoded: 4 MiB. A larger one is not sent, and is counted
    /// and dropped if it arrives.
    pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

    /// A node on a Zenoh network. It stays on loopback unless the settings or the environment name
    /// other endpoints, and meets only nodes with its ROS domain id.
    #[cfg(feature = "zenoh")]
    pub fn zenoh(name: impl Into<String>, settings: crate::ZenohSettings) -> Self {
        let open =
            move |name: &str, give_up: GiveUp<'_>| super::zenoh::open(name, &settings, give_up);
        Self::new(name.into(), Box::new(open))
    }

    /// A node on a network within this process.
    pub fn in_memory(name: impl Into<String>, network: &MemoryNetwork) -> Self {
        let network = network.clone();
        Self::new(name.into(), Box::new(move |name, _| Ok(network.open(name))))
    }

    /// A reader of the node's counts, which stays valid after it is installed.
    pub fn counters(&self) -> NetworkCounters {
        self.counters.clone()
    }

    /// The node of a plant that installs none.
    pub(super) fn standard(plant: &PlantHandle) -> Result<Self, &'static str> {
        let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        let name = Some(host.trim()).filter(|name| Peer::is_valid_name(name));
        let name = name.unwrap_or("robot");
        // A test or a simulation must run the same way every time.
        if plant.clock().is_simulated() {
            return Ok(Self::in_memory(name, &MemoryNetwork::new()));
        }
        #[cfg(feature = "zenoh")]
        return Ok(Self::zenoh(name, crate::ZenohSettings::new()));
        #[cfg(not(feature = "zenoh"))]
        Err(
            "it uses the network, but this program was built without Zenoh: turn on the `zenoh` \
             feature of nuclear_ros, or install `NetworkNode::in_memory`",
        )
    }

    fn new(name: String, open: Box<Open>) -> Self {
        Self {
            name,
            open,
            link: None,
            peers: Arc::default(),
            counters: NetworkCounters::new(),
        }
    }

    fn open(&self, plant: &PlantHandle) -> Result<Arc<dyn Link>, Error> {
        if !Peer::is_valid_name(&self.name) {
            return Err(Error::Name {
                name: self.name.clone(),
                kind: "name on the network",
                reason: "it must be 1 to 255 ASCII letters, digits, `_`, `-` and `.`",
            });
        }
        (self.open)(&self.name, &|| plant.is_stopping())
    }

    fn send(&self, parcel: Oldest<Parcel>) -> Result<(), BoxError> {
        let (Some(parcel), Some(link)) = (parcel.take(), &self.link) else {
            return Ok(());
        };
        // Peers' names are valid, so this also keeps any other out of the link.
        if let Some(name) = parcel.to.as_deref()
            && !self.peers.lock().iter().any(|peer| peer.name() == name)
        {
            let what = format_args!("{} for {name:?}: no peer has that name", parcel.kind);
            self.counters.lose(|counts| &mut counts.unaddressed, what);
            return Ok(());
        }
        let sent = link.send(&parcel);
        match sent {
            Ok(()) => self.counters.add(|counts| &mut counts.sent, 1),
            Err(_) => self.counters.add(|counts| &mut counts.unsent, 1),
        };
        Ok(sent?)
    }

    fn bind_queue(&self, name: &str, reactions: &mut Reactions<Self>) -> Arc<Backlog<Parcel>> {
        let counters = self.counters.clone();
        let on_loss = move |_, messages| {
            let what = format_args!("a message for the network, which cannot keep up");
            (0..messages).for_each(|_| counters.lose(|counts| &mut counts.unsent, what));
        };
        let mut backlog = None;
        reactions
            .on(Self::send)
            .named(name)
            .pool(POOL)
            .declare(|declaration| {
                declaration.trigger_handle(Node::event("network emit"));
                backlog = Some(Backlog::bind(declaration, MAX_WAITING, None, on_loss));
            });
        backlog.expect("a word is applied at once")
    }

    fn watcher_of_peers(&self, reactions: &mut Reactions<Self>) -> OnPresence {
        let (joins, leaves) = (reactions.emitter(), reactions.emitter());
        let peers = self.peers.clone();
        // The set is changed first, so that a reaction to the join can send to the peer.
        Box::new(move |peer, is_present| {
            if is_present && peers.lock().insert(peer.clone()) {
                tracing::info!("{peer} joined the network");
                joins.send(NetworkJoin { peer });
            } else if !is_present && peers.lock().remove(&peer) {
                tracing::info!("{peer} left the network");
                leaves.send(NetworkLeave { peer });
            }
        })
    }
}

impl Reactor for NetworkNode {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let link = self.open(reactions.plant()).unwrap_or_else(|error| {
            reactions.refuse(error);
            // The build has failed. This keeps it from also blaming each user of the network.
            MemoryNetwork::new().open(&self.name)
        });
        let installed = Installed {
            link: Arc::downgrade(self.link.insert(link)),
            unreliable: self.bind_queue("send", reactions),
            reliable: self.bind_queue("send_reliably", reactions),
            counters: self.counters.clone(),
        };
        if reactions
            .plant()
            .service::<Hub>()
            .node
            .set(installed)
            .is_err()
        {
            reactions.refuse("a plant can have only one");
        }

        let on_presence = Mutex::new(Some(self.watcher_of_peers(reactions)));
        let announce = move |node: &Self| match (&node.link, on_presence.lock().take()) {
            (Some(link), Some(on_presence)) => link.announce(on_presence),
            _ => Ok(()),
        };
        reactions.on(announce).named("announce").startup();
    }
}

impl fmt::Debug for NetworkNode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut node = formatter.debug_struct("NetworkNode");
        node.field("name", &self.name).finish_non_exhaustive()
    }
}
