//! The ROS graph, as far as a node needs it, kept up to date from liveliness tokens.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use zenoh::Wait;
use zenoh::sample::{Sample, SampleKind};

use super::keys::{self, Token};
use super::{Session, cannot};
use crate::Error;
use crate::transport::Endpoint;
use crate::transport::gaps::Gid;
use crate::transport::incident::Role;

pub(super) struct Graph {
    own_session_id: String,
    state: RwLock<State>,
}

#[derive(Default)]
struct State {
    /// Every node's endpoints, by the name of their topic or service.
    tokens: HashMap<String, HashMap<Gid, Token>>,
    own: HashMap<Gid, Own>,
}

#[derive(Clone)]
struct Own {
    role: Role,
    endpoint: Endpoint,
}

/// One of this node's endpoints, which the graph compares with others until this is dropped.
pub(super) struct Watch {
    graph: Arc<Graph>,
    gid: Gid,
}

impl Graph {
    /// The graph of the session's domain, for as long as the session is open.
    pub(super) fn follow(session: &Session) -> Result<Arc<Self>, Error> {
        let graph = Arc::new(Self {
            own_session_id: session.zid().to_string(),
            state: RwLock::default(),
        });
        let follower = Arc::clone(&graph);
        session
            .liveliness()
            .declare_subscriber(keys::all_tokens(session.domain_id()))
            .history(true)
            .callback(move |sample| follower.update(&sample))
            .background()
            .wait()
            .map_err(cannot("follow the ROS graph"))?;
        Ok(graph)
    }

    pub(super) fn watch(self: &Arc<Self>, role: Role, endpoint: Endpoint, gid: Gid) -> Watch {
        let name = endpoint.name.clone();
        self.state.write().own.insert(gid, Own { role, endpoint });
        self.compare(&name, |ours, _| *ours == gid);
        Watch {
            graph: Arc::clone(self),
            gid,
        }
    }

    pub(super) fn is_own(&self, gid: &Gid) -> bool {
        self.state.read().own.contains_key(gid)
    }

    pub(super) fn lifespan(&self, topic: &str, publisher: &Gid) -> Option<Duration> {
        self.state
            .read()
            .tokens
            .get(topic)?
            .get(publisher)?
            .remote
            .qos
            .lifespan
    }

    pub(super) fn has_server(&self, service: &str) -> bool {
        self.state
            .read()
            .ends_of(service)
            .any(|(_, token)| token.role == Role::Server)
    }

    fn update(&self, sample: &Sample) {
        let Some(token) = Token::parse(sample.key_expr()) else {
            return;
        };
        let (name, gid) = (token.name.clone(), keys::gid(sample.key_expr()));
        let mut state = self.state.write();
        let ends = state.tokens.entry(name.clone()).or_default();
        match sample.kind() {
            SampleKind::Put => ends.insert(gid, token),
            SampleKind::Delete => ends.remove(&gid),
        };
        if ends.is_empty() {
            state.tokens.remove(&name);
        }
        drop(state);
        self.compare(&name, |_, theirs| *theirs == gid);
    }

    /// Compares each new pair of one of our ends of `name` and another node's opposite end.
    fn compare(&self, name: &str, is_new: impl Fn(&Gid, &Gid) -> bool) {
        let state = self.state.read();
        let mut pairs = Vec::new();
        for (ours, own) in state
            .own
            .iter()
            .filter(|(_, own)| own.endpoint.name == name)
        {
            for (theirs, token) in state.ends_of(name) {
                let is_foreign = token.session_id != self.own_session_id;
                if is_new(ours, theirs) && is_foreign && token.role == own.role.opposite() {
                    pairs.push((own.clone(), token.remote.clone()));
                }
            }
        }
        // A report is logged, and a log may be slow.
        drop(state);
        for (own, remote) in pairs {
            own.endpoint.compare(own.role, &remote);
        }
    }
}

impl State {
    fn ends_of(&self, name: &str) -> impl Iterator<Item = (&Gid, &Token)> {
        self.tokens.get(name).into_iter().flatten()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let removed = self.graph.state.write().own.remove(&self.gid);
        // Its callback may own other endpoints, whose drop takes the lock.
        drop(removed);
    }
}
