//! A network over Zenoh.
//!
//! | Key | Holds |
//! |---|---|
//! | `ROOT/peer/NAME/RUN` | A liveliness token for each node |
//! | `ROOT/data/KIND/TO/RELIABILITY/NAME/RUN` | Messages. `TO` is `all`, or `to-` and a name |
//!
//! `ROOT` is `nuclear_ros/v1/` and the domain id. Zenoh sends a message only to the nodes whose
//! subscriptions match, so one that is for another name, or of a type that nothing reads, stays away.

use std::sync::{Arc, OnceLock};

use zenoh::Wait;
use zenoh::liveliness::LivelinessToken;
use zenoh::qos::{CongestionControl, Priority, Reliability};
use zenoh::sample::{Locality, Sample, SampleKind};

use super::Peer;
use super::link::{Arrival, Link, OnArrival, OnPresence, Parcel};
use crate::transport::GiveUp;
use crate::transport::zenoh::{Session, cannot};
use crate::{Error, ZenohSettings};

const DEFAULTS: &[(&str, &str)] = &[
    // As in NUClear, a sign of life every half second, and a peer is gone after two without one.
    ("transport/link/tx/lease", "2000"),
    ("transport/link/tx/keep_alive", "4"),
    // No longer than the lease. Zenoh's one sending thread cannot close a dead link while a message
    // waits for it, and serves no other link meanwhile.
    (
        "transport/link/tx/queue/congestion_control/block/wait_before_close",
        "2000000",
    ),
    (
        "connect/retry",
        "{ period_init_ms: 250, period_max_ms: 1000, period_increase_factor: 2 }",
    ),
];

struct ZenohLink {
    root: String,
    own: Peer,
    token: OnceLock<LivelinessToken>,
    session: Session,
}

pub(super) fn open(
    name: &str,
    settings: &ZenohSettings,
    give_up: GiveUp<'_>,
) -> Result<Arc<dyn Link>, Error> {
    let session = Session::open(settings, DEFAULTS, give_up)?;
    // A session's id can be fixed in its configuration, so the time tells one run from the next.
    let run = format!(
        "{}-{:x}",
        session.zid(),
        session.new_timestamp().get_time().as_u64()
    );
    Ok(Arc::new(ZenohLink {
        root: root(session.domain_id()),
        own: Peer::in_run(name, &run),
        token: OnceLock::new(),
        session,
    }))
}

fn root(domain: impl std::fmt::Display) -> String {
    format!("nuclear_ros/v1/{domain}")
}

fn data_key(root: &str, kind: &str, to: Option<&str>, rest: &str) -> String {
    let escape = |byte: u8| match byte {
        b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let kind: String = kind.bytes().map(escape).collect();
    let to = to.map_or("all".to_owned(), |name| format!("to-{name}"));
    format!("{root}/data/{kind}/{to}/{rest}")
}

impl Link for ZenohLink {
    fn listen(&self, kind: &str, on_arrival: OnArrival) -> Result<(), Error> {
        for to in [None, Some(self.own.name())] {
            let on_arrival = on_arrival.clone();
            let receive = move |sample: Sample| {
                if let (Some(sender), SampleKind::Put) = (peer_of(&sample), sample.kind()) {
                    on_arrival(&Arrival {
                        sender: &sender,
                        reliable: sample.key_expr().rsplit('/').nth(2) == Some("reliable"),
                        bytes: &sample.payload().to_bytes(),
                    });
                }
            };
            (self
                .session
                .declare_subscriber(data_key(&self.root, kind, to, "*/*/*")))
            .allowed_origin(Locality::Remote)
            .callback(receive)
            .background()
            .wait()
            .map_err(cannot(format_args!("listen for {kind}")))?;
        }
        Ok(())
    }

    fn announce(&self, on_presence: OnPresence) -> Result<(), Error> {
        let (liveliness, own) = (self.session.liveliness(), self.own.clone());
        let key = format!("{}/peer/{own}/{}", self.root, own.run);
        let watch = move |sample: Sample| {
            if let Some(peer) = peer_of(&sample).filter(|peer| *peer != own) {
                on_presence(peer, sample.kind() == SampleKind::Put);
            }
        };
        (liveliness.declare_subscriber(format!("{}/peer/*/*", self.root)))
            .history(true)
            .callback(watch)
            .background()
            .wait()
            .map_err(cannot("watch for peers"))?;
        let token = liveliness.declare_token(key).wait();
        _ = self.token.set(token.map_err(cannot("join the network"))?);
        Ok(())
    }

    fn send(&self, parcel: &Parcel) -> Result<(), Error> {
        // Each priority has a queue of its own, so a message that waits holds up none that does not.
        let (word, reliability, when_congested, priority) = if parcel.reliable {
            (
                "reliable",
                Reliability::Reliable,
                CongestionControl::Block,
                Priority::DataHigh,
            )
        } else {
            (
                "unreliable",
                Reliability::BestEffort,
                CongestionControl::Drop,
                Priority::Data,
            )
        };
        let rest = format!("{word}/{}/{}", self.own, self.own.run);
        let key = data_key(&self.root, &parcel.kind, parcel.to.as_deref(), &rest);
        (self.session.put(key, &parcel.bytes[..]))
            .reliability(reliability)
            .congestion_control(when_congested)
            .priority(priority)
            .allowed_destination(Locality::Remote)
            .wait()
            .map_err(cannot(format_args!("send {}", parcel.kind)))
    }
}

/// The peer that ends the sample's key, unless that is not one of ours.
fn peer_of(sample: &Sample) -> Option<Peer> {
    let mut chunks = sample.key_expr().rsplit('/');
    let (run, name) = (chunks.next()?, chunks.next()?);
    [name, run]
        .into_iter()
        .all(Peer::is_valid_name)
        .then(|| Peer::in_run(name, run))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_those_of_the_first_release() {
        let key = |kind, to| data_key(&root(3), kind, to, "rest");
        assert_eq!(key("Ball", None), "nuclear_ros/v1/3/data/Ball/all/rest");
        assert_eq!(
            key("Vec<u8>", Some("ada")),
            "nuclear_ros/v1/3/data/Vec%3Cu8%3E/to-ada/rest"
        );
    }
}
