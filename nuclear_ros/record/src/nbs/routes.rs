//! Where each type's packets go.

use super::{Packet, type_hash};
use nuclear_ros_core::{BoxError, Codec, Emit, Message, Source};
use std::collections::{BTreeMap, BTreeSet};

/// Damage can invent types without end.
const MAX_LISTED_TYPES: usize = 1000;

/// Of a type's payloads that do not decode, only this many are logged one by one.
const LOGGED_FAULTS: u64 = 10;

type Play = Box<dyn Fn(&[u8], Option<Source>) -> Result<(), BoxError> + Send>;

/// A codec with its emitter, whatever their type.
pub(super) struct Outlet {
    name: String,
    type_hash: u64,
    play: Play,
    packets: u64,
    faults: u64,
}

impl Outlet {
    pub(super) fn new<T: Message>(name: String, codec: Codec<T>, emit: Emit<T>) -> Self {
        let play = move |payload: &[u8], source| {
            let message = crate::codec::guarded(|| codec.decode(payload))?;
            match source {
                Some(source) => emit.in_source(source).send(message),
                None => emit.send(message),
            }
            Ok(())
        };
        Self {
            type_hash: type_hash(&name),
            name,
            play: Box::new(play),
            packets: 0,
            faults: 0,
        }
    }

    /// Nothing guards a payload, so one that does not decode is damage like any other.
    fn play(&mut self, packet: &Packet, source: Option<Source>) {
        self.packets += 1;
        let Err(cause) = (self.play)(&packet.payload, source) else {
            return;
        };
        self.faults += 1;
        if self.faults <= LOGGED_FAULTS {
            let cause = crate::text::printable(&cause.to_string());
            let (name, time) = (&self.name, packet.time);
            tracing::warn!("skipped the {name} at {time} s, which does not decode: {cause}");
        }
    }
}

#[derive(Default)]
pub(super) struct Routes {
    pub(super) outlets: Vec<Outlet>,
    /// By type and subtype.
    pub(super) sources: BTreeMap<(u64, u32), Source>,
    skipped: BTreeSet<u64>,
}

impl Routes {
    pub(super) fn play(&mut self, packet: &Packet) {
        let hash = packet.type_hash;
        let source = self.sources.get(&(hash, packet.subtype)).copied();
        let mut is_taken = false;
        for outlet in self.outlets.iter_mut().filter(|it| it.type_hash == hash) {
            outlet.play(packet, source);
            is_taken = true;
        }
        if !is_taken && self.skipped.len() < MAX_LISTED_TYPES && self.skipped.insert(hash) {
            tracing::info!("skipping the type {hash:#018x}, which nothing here takes");
        }
    }

    /// Says so if every packet was skipped, since such a replay only seems to have worked.
    pub(super) fn nothing_taken(&self) -> Option<&'static str> {
        (!self.skipped.is_empty() && self.outlets.iter().all(|it| it.packets == 0))
            .then_some("nothing here takes any of its types")
    }

    /// Logs what went wrong with each outlet, and returns the types that had none.
    pub(super) fn end(&self) -> Vec<String> {
        for outlet in &self.outlets {
            let (name, packets, faults) = (&outlet.name, outlet.packets, outlet.faults);
            if packets == 0 {
                tracing::warn!("no packet of {name} was played: is that its full name?");
            } else if faults > LOGGED_FAULTS {
                tracing::warn!("{faults} of the {packets} packets of {name} did not decode");
            }
        }
        (self.skipped.iter().map(|hash| format!("{hash:#018x}"))).collect()
    }
}
