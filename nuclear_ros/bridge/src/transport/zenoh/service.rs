//! Servers and clients. A request is a query, and a response is its reply.

use std::sync::Arc;

use zenoh::Wait;
use zenoh::bytes::ZBytes;
use zenoh::query::{ConsolidationMode, Querier, Query, QueryTarget, Queryable};

use super::attachment::Attachment;
use super::courier::Courier;
use super::{Entity, Presence};
use crate::Error;
use crate::transport::gaps::Gid;
use crate::transport::service::PendingCalls;
use crate::transport::{Call, Client, Endpoint, Incident, OnRequest, OnResponse, Reply, Server};

pub(super) struct ZenohServer {
    _queryable: Queryable<()>,
    _presence: Presence,
}

impl ZenohServer {
    pub(super) fn new(entity: Entity, on_request: OnRequest) -> Result<Self, Error> {
        let (endpoint, courier) = (entity.endpoint.clone(), entity.node.session.courier.clone());
        let key = entity.data_key.clone();
        let receive = move |query: Query| {
            // A tool that lists keys asks with a wildcard and no payload, which is not a call.
            let Some(request) = query.payload().cloned() else {
                return;
            };
            let Some(asked) = Attachment::received(query.attachment(), &endpoint) else {
                return;
            };
            if !courier.has_room(asked.gid) {
                return endpoint
                    .report(Incident::Refused("its sender does not read the responses"));
            }
            let mut open = OpenQuery {
                query: Some(query),
                response: None,
                asked,
                key: key.clone(),
                courier: courier.clone(),
            };
            let endpoint = endpoint.clone();
            let reply = Reply::new(move |response| {
                match open.courier.has_room(open.asked.gid) {
                    true => open.response = Some(response.into()),
                    false => endpoint.report(Incident::Unsent),
                }
                drop(open);
                Ok(())
            });
            on_request(&request.to_bytes(), reply);
        };
        let queryable = (entity.node.session)
            .declare_queryable(entity.data_key.clone())
            .complete(true)
            .callback(receive)
            .wait();
        Ok(Self {
            _queryable: queryable.map_err(entity.cannot("declare"))?,
            _presence: entity.announce()?,
        })
    }
}

impl Server for ZenohServer {}

/// A request that is being served. Dropping it ends the query, with the response if there is one.
struct OpenQuery {
    query: Option<Query>,
    response: Option<ZBytes>,
    asked: Attachment,
    key: String,
    courier: Courier,
}

impl Drop for OpenQuery {
    /// Even a query with no response ends with a message, which waits for its link.
    fn drop(&mut self) {
        let Some(query) = self.query.take() else {
            return;
        };
        let Attachment { number, gid, .. } = self.asked;
        let (response, key) = (self.response.take(), std::mem::take(&mut self.key));
        let held = query.payload().into_iter().chain(&response);
        self.courier
            .send(gid, held.map(ZBytes::len).sum(), move || {
                if let Some(response) = response {
                    let attachment = Attachment::now(number, gid).to_bytes();
                    // It fails only on a key that the query does not match.
                    _ = query.reply(key, response).attachment(attachment).wait();
                }
            });
    }
}

pub(super) struct ZenohClient {
    pending: PendingCalls,
    querier: Arc<Querier<'static>>,
    endpoint: Endpoint,
    gid: Gid,
    presence: Presence,
}

impl ZenohClient {
    pub(super) fn new(entity: Entity) -> Result<Self, Error> {
        let querier = (entity.node.session)
            .declare_querier(entity.data_key.clone())
            .target(QueryTarget::AllComplete)
            .consolidation(ConsolidationMode::None)
            .wait();
        Ok(Self {
            pending: PendingCalls::default(),
            querier: Arc::new(querier.map_err(entity.cannot("declare"))?),
            endpoint: entity.endpoint.clone(),
            gid: entity.gid,
            presence: entity.announce()?,
        })
    }
}

impl Client for ZenohClient {
    fn server_is_ready(&self) -> bool {
        // The graph says that it is a ROS server, and Zenoh that a request of our type has a route.
        let has_route = || {
            self.querier
                .matching_status()
                .wait()
                .is_ok_and(|status| status.matching())
        };
        self.presence.node.graph.has_server(&self.endpoint.name) && has_route()
    }

    fn call(&self, request: &[u8], on_response: OnResponse) -> Result<Call, Error> {
        let courier = &self.presence.node.session.courier;
        if !courier.has_room(self.gid) {
            return Err(Error::Transport {
                action: format!("call {}", self.endpoint.name),
                cause: "the server has not read the earlier requests".to_owned(),
            });
        }
        let call = self.pending.add(on_response);
        let (answer, endpoint) = (call.answerer(), self.endpoint.clone());
        let receive = move |reply: zenoh::query::Reply| {
            if let Ok(sample) = reply.result()
                && Attachment::received(sample.attachment(), &endpoint).is_some()
            {
                answer(&sample.payload().to_bytes());
            }
        };
        let attachment = Attachment::now(call.number(), self.gid).to_bytes();
        let (querier, payload) = (Arc::clone(&self.querier), ZBytes::from(request));
        courier.send(self.gid, request.len(), move || {
            let get = querier.get().payload(payload).attachment(attachment);
            // It fails only if the session has closed meanwhile.
            _ = get.callback(receive).wait();
        });
        Ok(call)
    }
}
