//! `Network`: run on each message of a type from a peer.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input, TriggerHandle};
use nuclear_ros_core::graph::Node;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use super::hub::Hub;
use super::link::Arrival;
use super::{NetworkCounters, NetworkNode, Peer, wire};
use crate::backlog::MAX_BYTES;

/// Runs the reaction on each `T` that a peer sends to all or to this plant, and dereferences to it.
///
/// It is apart from local messages: a `Trigger<T>` or a `With<T>` never sees it. If something else
/// triggers the reaction too, it is the last that arrived.
///
/// New messages of a type are dropped and counted while 64 MiB of them are held, as encoded. To
/// keep many, keep what [`to_arc`](Self::to_arc) gives, which does not count.
pub struct Network<T>(Arc<Received<T>>);

struct Received<T> {
    message: Arc<T>,
    sender: Peer,
    reliable: bool,
    _share: Share,
}

/// Some of the bytes that one type may hold, which are given back when it is dropped.
#[derive(Default)]
struct Share {
    held: Arc<AtomicUsize>,
    bytes: usize,
}

impl<T> Network<T> {
    /// Wraps a message as if `sender` had sent it unreliably, to call a reaction from a test.
    pub fn new(sender: Peer, message: T) -> Self {
        Self(Arc::new(Received {
            message: Arc::new(message),
            sender,
            reliable: false,
            _share: Share::default(),
        }))
    }

    /// Who sent it.
    pub fn sender(&self) -> &Peer {
        &self.0.sender
    }

    /// Whether it was sent [reliably](super::NetworkEmit::reliable).
    pub fn is_reliable(&self) -> bool {
        self.0.reliable
    }

    /// The message itself, to keep or to emit without a copy.
    pub fn to_arc(&self) -> Arc<T> {
        self.0.message.clone()
    }

    fn share(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Network<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.message
    }
}

impl<T: fmt::Debug> fmt::Debug for Network<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} from {}", **self, self.sender())
    }
}

/// One reaction's parameter.
pub struct Reader<T> {
    trigger: TriggerHandle,
    last: Mutex<Option<Network<T>>>,
}

impl<T: DeserializeOwned + Send + Sync + 'static> Input for Network<T> {
    type State = Arc<Reader<T>>;

    fn bind(declaration: &mut Declaration) -> Self::State {
        let (hub, kind) = (Hub::of(declaration), wire::kind_of::<T>());
        let reader = Arc::new(Reader {
            trigger: declaration.trigger_handle(Node::new("network", &kind)),
            last: Mutex::new(None),
        });
        let Some(inbox) = hub.inbox::<Inbox<T>>(&kind) else {
            declaration.refuse(format_args!(
                "two different types are both {kind} on the network: rename one"
            ));
            return reader;
        };

        inbox.readers.lock().push(reader.clone());
        let (left, gone) = (inbox.clone(), reader.clone());
        declaration.on_unbind(move || left.readers.lock().retain(|each| !Arc::ptr_eq(each, &gone)));
        // A check runs when the node is there, and before peers are told of it.
        declaration.check(move || {
            let inbox = inbox.clone();
            hub.listen(&kind, |counters| {
                Arc::new(move |arrival| inbox.receive(arrival, &counters))
            })
        });
        reader
    }

    fn fetch(reader: &Self::State, cause: &mut Cause) -> Result<Self, DropReason> {
        let last = || reader.last.lock().as_ref().map(Self::share);
        let message = cause.take().or_else(last);
        message.ok_or(DropReason::Missing(std::any::type_name::<Self>()))
    }
}

/// Decodes the messages of one type, once for all its readers.
struct Inbox<T> {
    readers: Mutex<Vec<Arc<Reader<T>>>>,
    held: Arc<AtomicUsize>,
}

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        let (readers, held) = Default::default();
        Self { readers, held }
    }
}

impl<T: DeserializeOwned + Send + Sync + 'static> Inbox<T> {
    fn receive(&self, arrival: &Arrival<'_>, counters: &NetworkCounters) {
        let Some(message) = self.admit(arrival, counters) else {
            return;
        };
        counters.add(|counts| &mut counts.received, 1);
        let readers = self.readers.lock().clone();
        for reader in readers {
            let older = reader.last.lock().replace(message.share());
            drop(older);
            reader.trigger.fire_with(message.share());
        }
    }

    fn admit(&self, arrival: &Arrival<'_>, counters: &NetworkCounters) -> Option<Network<T>> {
        let &Arrival {
            sender,
            reliable,
            bytes,
        } = arrival;
        let what = fmt::from_fn(|f| write!(f, "{} from {sender}", wire::kind_of::<T>()));
        if bytes.len() > NetworkNode::MAX_MESSAGE_BYTES {
            let what = format_args!("{what}: {} bytes is too large", bytes.len());
            counters.lose(|counts| &mut counts.oversized, what);
            return None;
        }
        let Some(share) = Share::of(&self.held, bytes.len()) else {
            let what = format_args!("{what}: its reactions cannot keep up");
            counters.lose(|counts| &mut counts.overflowed, what);
            return None;
        };
        let undecodable = |cause: &String| {
            // The cause may quote the peer's text, at any length and with line breaks.
            let cause = cause.chars().take(200).collect::<String>();
            let what = format_args!("{what}: {}", cause.escape_debug());
            counters.lose(|counts| &mut counts.undecodable, what);
        };
        Some(Network(Arc::new(Received {
            message: Arc::new(wire::decode(bytes).inspect_err(undecodable).ok()?),
            sender: sender.clone(),
            reliable,
            _share: share,
        })))
    }
}

impl Share {
    fn of(held: &Arc<AtomicUsize>, bytes: usize) -> Option<Self> {
        let total = held.fetch_add(bytes, Ordering::Relaxed) + bytes;
        let held = held.clone();
        Some(Self { held, bytes }).filter(|_| total <= MAX_BYTES)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.held.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
