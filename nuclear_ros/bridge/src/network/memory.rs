//! A network within one process, which delivers before `send` returns.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Peer;
use super::link::{Arrival, Link, OnArrival, OnPresence, Parcel};
use crate::Error;

/// A network for plants in one process, with no sockets, threads or delay. Stepped plants that
/// [advance together](nuclear_ros_core::SteppedPlant::advance_together) on it run the same way
/// every time. Messages are encoded and checked as on a real one.
///
/// Clones are the same network.
#[derive(Clone, Default)]
pub struct MemoryNetwork(Arc<Mutex<Members>>);

#[derive(Default)]
struct Members {
    last_id: u64,
    by_id: BTreeMap<u64, Member>,
    cut_off: BTreeSet<String>,
}

struct Member {
    peer: Peer,
    listeners: BTreeMap<String, OnArrival>,
    /// `None` until it has announced itself.
    on_presence: Option<OnPresence>,
    sees: BTreeSet<Peer>,
}

impl MemoryNetwork {
    /// A network that no node has joined.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cuts the nodes called `name` off from all others, or brings them back. Both sides see the
    /// other leave and join, and what is sent in between is lost.
    pub fn set_reachable(&self, name: &str, reachable: bool) {
        let mut members = self.0.lock();
        if reachable {
            members.cut_off.remove(name);
        } else {
            members.cut_off.insert(name.to_owned());
        }
        members.report_presence();
    }

    pub(super) fn open(&self, name: &str) -> Arc<dyn Link> {
        let mut members = self.0.lock();
        members.last_id += 1;
        let id = members.last_id;
        let member = Member {
            peer: Peer::in_run(name, &id.to_string()),
            listeners: BTreeMap::new(),
            on_presence: None,
            sees: BTreeSet::new(),
        };
        members.by_id.insert(id, member);
        let network = self.clone();
        Arc::new(End { network, id })
    }
}

impl fmt::Debug for MemoryNetwork {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("MemoryNetwork")
            .finish_non_exhaustive()
    }
}

impl Members {
    fn get(&mut self, id: u64) -> &mut Member {
        self.by_id
            .get_mut(&id)
            .expect("a member stays until its end is dropped")
    }

    fn report_presence(&mut self) {
        let is_on = |member: &&Member| {
            member.on_presence.is_some() && !self.cut_off.contains(member.peer.name())
        };
        let present = self.by_id.values().filter(is_on);
        let present: BTreeSet<_> = present.map(|member| member.peer.clone()).collect();
        for member in self.by_id.values_mut() {
            let mut sees = present.clone();
            if !sees.remove(&member.peer) {
                sees.clear();
            }
            if let Some(on_presence) = &member.on_presence {
                for peer in sees.symmetric_difference(&member.sees) {
                    on_presence(peer.clone(), sees.contains(peer));
                }
            }
            member.sees = sees;
        }
    }
}

struct End {
    network: MemoryNetwork,
    id: u64,
}

impl Link for End {
    fn listen(&self, kind: &str, on_arrival: OnArrival) -> Result<(), Error> {
        let mut members = self.network.0.lock();
        members
            .get(self.id)
            .listeners
            .insert(kind.to_owned(), on_arrival);
        Ok(())
    }

    fn announce(&self, on_presence: OnPresence) -> Result<(), Error> {
        let mut members = self.network.0.lock();
        members.get(self.id).on_presence = Some(on_presence);
        members.report_presence();
        Ok(())
    }

    fn send(&self, parcel: &Parcel) -> Result<(), Error> {
        let mut members = self.network.0.lock();
        let sender = members.get(self.id).peer.clone();
        let is_recipient = |member: &&Member| {
            let is_named = |name: &str| name == member.peer.name();
            member.sees.contains(&sender) && parcel.to.as_deref().is_none_or(is_named)
        };
        let recipients = members.by_id.values().filter(is_recipient);
        let listeners = recipients.filter_map(|member| member.listeners.get(&*parcel.kind));
        let listeners: Vec<_> = listeners.cloned().collect();
        drop(members);

        let arrival = Arrival {
            sender: &sender,
            reliable: parcel.reliable,
            bytes: &parcel.bytes,
        };
        listeners.iter().for_each(|on_arrival| on_arrival(&arrival));
        Ok(())
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let mut members = self.network.0.lock();
        let removed = members.by_id.remove(&self.id);
        members.report_presence();
        drop(members);
        drop(removed);
    }
}

#[cfg(test)]
mod tests {
    use nuclear_ros_core::{PowerPlant, Reactions, Reactor};

    use super::*;
    use crate::network::{Network, NetworkNode};

    struct Listener;

    impl Reactor for Listener {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|_: &Self, _: Network<String>| {});
        }
    }

    #[test]
    fn an_oversized_or_broken_message_is_counted_and_dropped() {
        let network = MemoryNetwork::new();
        let node = NetworkNode::in_memory("listener", &network);
        let (counters, builder) = (node.counters(), PowerPlant::builder().stop_on_failure());
        let plant = builder.install(node).install(Listener).stepped().unwrap();
        let peer = network.open("peer");
        peer.announce(Box::new(|_, _| {})).unwrap();

        let text = |bytes: usize| rmp_serde::to_vec(&"x".repeat(bytes - 5)).unwrap();
        let largest = NetworkNode::MAX_MESSAGE_BYTES;
        for bytes in [text(largest + 1), vec![0xc1], vec![], text(largest)] {
            let kind = "String".into();
            peer.send(&Parcel {
                kind,
                to: None,
                reliable: true,
                bytes,
            })
            .unwrap();
        }
        plant.shutdown().unwrap();
        let counts = counters.read();
        assert_eq!(
            (counts.oversized, counts.undecodable, counts.received),
            (1, 2, 1)
        );
    }
}
