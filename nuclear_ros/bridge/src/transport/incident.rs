//! Why messages do not arrive.

use std::collections::HashSet;
use std::fmt;

use parking_lot::Mutex;

use super::Endpoint;
use crate::Qos;

/// Something that went wrong on a topic or service, through no call of ours. The transport has
/// logged it, as often as is useful.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Incident {
    /// Another node's end does not fit ours. Each is reported once.
    Mismatch(Mismatch),
    /// This many messages were sent to us and will never arrive.
    #[cfg_attr(not(any(feature = "ros", feature = "zenoh")), allow(dead_code))]
    Lost(u64),
    /// One message arrived and was dropped for this reason, unread.
    Refused(&'static str),
    /// One message of ours was dropped, because too many wait for a peer that does not read.
    #[cfg_attr(not(any(feature = "ros", feature = "zenoh")), allow(dead_code))]
    Unsent,
}

/// Which end of a topic or service an endpoint is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "zenoh"), allow(dead_code))]
pub(super) enum Role {
    Publisher,
    Subscription,
    Server,
    Client,
}

impl Role {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Publisher => Self::Subscription,
            Self::Subscription => Self::Publisher,
            Self::Server => Self::Client,
            Self::Client => Self::Server,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Publisher => "publisher",
            Self::Subscription => "subscription",
            Self::Server => "server",
            Self::Client => "client",
        })
    }
}

/// What the graph says of an endpoint of some node.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remote {
    pub(super) node: String,
    pub(super) type_name: String,
    /// `None` if its middleware does not say.
    pub(super) type_hash: Option<String>,
    pub(super) qos: Qos,
}

impl Remote {
    pub(super) fn of(node: &str, endpoint: &Endpoint) -> Self {
        Self {
            node: node.to_owned(),
            type_name: endpoint.type_name.to_owned(),
            type_hash: Some(endpoint.type_hash.to_owned()),
            qos: endpoint.qos,
        }
    }

    pub(super) fn node_name(namespace: &str, name: &str) -> String {
        format!("{}/{name}", namespace.trim_end_matches('/'))
    }
}

/// What Humble's rmw_zenoh has in place of every type hash.
pub(super) const HUMBLE_HASH: &str = "TypeHashNotSupported";

/// How two ends of one name differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mismatch {
    what: &'static str,
    role: Role,
    ours: String,
    node: String,
    theirs: String,
}

impl Mismatch {
    pub(super) fn between(ours: &Endpoint, role: Role, theirs: &Remote) -> Option<Self> {
        let qos_fits = match role {
            Role::Publisher => ours.qos.satisfies(theirs.qos),
            Role::Subscription => theirs.qos.satisfies(ours.qos),
            Role::Server | Role::Client => true,
        };
        let other_hash = theirs
            .type_hash
            .as_ref()
            .filter(|&hash| hash != ours.type_hash);
        let (what, own_side, other_side) = if ours.type_name != theirs.type_name {
            ("type", ours.type_name.to_owned(), theirs.type_name.clone())
        } else if let Some(hash) = other_hash {
            let version = |hash| format!("{} with the hash {hash}", ours.type_name);
            ("type hash", version(ours.type_hash), version(hash))
        } else if !qos_fits {
            ("QoS", ours.qos.to_string(), theirs.qos.to_string())
        } else {
            return None;
        };
        Some(Self {
            what,
            role,
            ours: own_side,
            node: theirs.node.clone(),
            theirs: other_side,
        })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            what,
            role,
            ours,
            node,
            theirs,
        } = self;
        let other = role.opposite();
        write!(
            formatter,
            "{what} mismatch: our {role} is {ours}, but the {other} of {node} is {theirs}"
        )?;
        if ours.ends_with(HUMBLE_HASH) || theirs.ends_with(HUMBLE_HASH) {
            write!(
                formatter,
                " (set ROS_DISTRO=humble when, and only when, the other nodes are of ROS 2 Humble)"
            )?;
        }
        Ok(())
    }
}

/// Logs an endpoint's incidents without flooding the log, and passes them on.
pub(super) struct Reporter {
    hear: Box<dyn Fn(&Incident) + Send + Sync>,
    told: Mutex<Told>,
}

#[derive(Default)]
struct Told {
    mismatches: HashSet<Mismatch>,
    lost: u64,
    refused: u64,
    unsent: u64,
}

impl Reporter {
    /// Tools give each run a new node name, so the memory of mismatches needs a bound. Any past it
    /// go unreported.
    const MAX_MISMATCHES: usize = 1024;

    pub(super) fn new(hear: impl Fn(&Incident) + Send + Sync + 'static) -> Self {
        Self {
            hear: Box::new(hear),
            told: Mutex::default(),
        }
    }

    pub(super) fn report(&self, name: &str, incident: Incident) {
        let mut told = self.told.lock();
        let line = match &incident {
            Incident::Mismatch(mismatch) => {
                let has_room = told.mismatches.len() < Self::MAX_MISMATCHES;
                if !(has_room && told.mismatches.insert(mismatch.clone())) {
                    return;
                }
                Some(mismatch.to_string())
            }
            &Incident::Lost(count) => add(&mut told.lost, count)
                .map(|total| format!("messages were lost on the way here ({total} so far)")),
            Incident::Refused(reason) => add(&mut told.refused, 1)
                .map(|total| format!("dropped a message ({total} so far): {reason}")),
            Incident::Unsent => add(&mut told.unsent, 1)
                .map(|total| format!("dropped a message ({total} so far): a peer is not reading")),
        };
        // Logging may publish, on `/rosout`.
        drop(told);
        if let Some(line) = line {
            tracing::warn!("{name}: {line}");
        }
        (self.hear)(&incident);
    }
}

/// Adds to a total, and returns it each time that it passes a power of two.
fn add(total: &mut u64, count: u64) -> Option<u64> {
    let before = *total;
    *total = total.saturating_add(count);
    (total.checked_ilog2() > before.checked_ilog2()).then_some(*total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_logged_ever_more_rarely() {
        let mut total = 0;
        let logged = [1, 1, 1, 1, 1, 20, 1, u64::MAX, 1].map(|count| add(&mut total, count));
        assert_eq!(
            Vec::from_iter(logged.into_iter().flatten()),
            [1, 2, 4, 25, u64::MAX]
        );
    }
}
