//! The transport over Zenoh, in the wire format of ROS's rmw_zenoh.
//!
//! `settings`, `configuration`, `introducer` and `session` open a Zenoh session. `keys` and
//! `attachment` are the wire format. `graph`, `topic` and `service` make a node of the two, and
//! leave to the `courier` what could block.

mod attachment;
mod configuration;
mod courier;
mod graph;
mod introducer;
mod keys;
mod service;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod topic;

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use zenoh::Wait;
use zenoh::liveliness::LivelinessToken;

use self::graph::{Graph, Watch};
use self::keys::NodeKeys;
use self::service::{ZenohClient, ZenohServer};
pub(crate) use self::session::Session;
pub use self::settings::ZenohSettings;
use self::topic::{ZenohPublisher, ZenohSubscription};
use super::gaps::Gid;
use super::incident::{HUMBLE_HASH, Role};
use super::{
    Client, Endpoint, GiveUp, Node, OnDemand, OnPayload, OnRequest, Publisher, Server, Subscription,
};
use crate::Error;
use crate::names::NodeName;

pub(super) struct ZenohNode(Arc<Shared>);

/// What a node's endpoints share. It lasts as long as any of them.
struct Shared {
    keys: NodeKeys,
    last_entity: AtomicU64,
    graph: Arc<Graph>,
    _token: LivelinessToken,
    // Last, so that it closes after the rest has been withdrawn.
    session: Session,
}

/// An endpoint that is about to be declared.
struct Entity {
    node: Arc<Shared>,
    role: Role,
    /// With the hash that goes on the wire.
    endpoint: Endpoint,
    data_key: String,
    token: String,
    gid: Gid,
}

/// An endpoint's place in the ROS graph, which it leaves when this is dropped.
struct Presence {
    _token: LivelinessToken,
    _watch: Watch,
    node: Arc<Shared>,
}

impl ZenohNode {
    pub(super) fn open(
        settings: &ZenohSettings,
        name: &NodeName,
        enclave: Option<&str>,
        give_up: GiveUp<'_>,
    ) -> Result<Self, Error> {
        let session = Session::open(settings, &[], give_up)?;
        let keys = NodeKeys::new(
            session.domain_id(),
            &session.zid().to_string(),
            name,
            enclave,
        );
        let graph = Graph::follow(&session)?;
        let token = session.liveliness().declare_token(keys.node_token()).wait();
        Ok(Self(Arc::new(Shared {
            keys,
            last_entity: AtomicU64::new(0),
            graph,
            _token: token.map_err(cannot(format_args!("announce the node {name}")))?,
            session,
        })))
    }

    fn entity(&self, role: Role, endpoint: &Endpoint) -> Entity {
        let node = Arc::clone(&self.0);
        let mut endpoint = endpoint.clone();
        if node.session.is_humble() {
            endpoint.type_hash = HUMBLE_HASH;
        }
        let id = node.last_entity.fetch_add(1, Ordering::Relaxed) + 1;
        let token = node.keys.endpoint_token(id, role, &endpoint);
        Entity {
            data_key: node.keys.data_key(&endpoint),
            gid: keys::gid(&token),
            node,
            role,
            endpoint,
            token,
        }
    }
}

impl Entity {
    /// Tells other nodes of the endpoint. They act on that at once, so it has to work by then.
    fn announce(self) -> Result<Presence, Error> {
        let token = self
            .node
            .session
            .liveliness()
            .declare_token(&self.token)
            .wait();
        Ok(Presence {
            _token: token.map_err(self.cannot("announce"))?,
            _watch: self.node.graph.watch(self.role, self.endpoint, self.gid),
            node: self.node,
        })
    }

    fn cannot(&self, verb: &str) -> impl FnOnce(zenoh::Error) -> Error + use<> {
        cannot(format!(
            "{verb} the {} of {}",
            self.role, self.endpoint.name
        ))
    }
}

impl Node for ZenohNode {
    fn advertise(
        &self,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Box<dyn Publisher>, Error> {
        let entity = self.entity(Role::Publisher, topic);
        Ok(Box::new(ZenohPublisher::new(entity, on_demand)?))
    }

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error> {
        let entity = self.entity(Role::Subscription, topic);
        Ok(Box::new(ZenohSubscription::new(entity, on_payload)?))
    }

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error> {
        let entity = self.entity(Role::Server, service);
        Ok(Box::new(ZenohServer::new(entity, on_request)?))
    }

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error> {
        Ok(Box::new(ZenohClient::new(
            self.entity(Role::Client, service),
        )?))
    }
}

/// Turns one of Zenoh's errors into "cannot `action`: cause".
pub(crate) fn cannot(action: impl Display) -> impl FnOnce(zenoh::Error) -> Error {
    move |error| Error::Transport {
        action: action.to_string(),
        cause: cause_of(&error),
    }
}

/// Zenoh ends each layer of an error with " at FILE.rs:LINE.", which is no help to a user.
fn cause_of(error: &dyn Display) -> String {
    let text = error.to_string();
    let mut words: Vec<&str> = Vec::new();
    for word in text.split(' ') {
        if word.contains(".rs:") && words.last() == Some(&"at") {
            words.pop();
        } else {
            words.push(word);
        }
    }
    words.join(" ")
}
