//! Servers and clients. A request is a query, and a response is its reply.

use std::sync::Arc;

use zenoh::Wait;
use zenoh::query::{ConsolidationMode, Querier, Query, QueryTarget, Queryable};

use super::attachment::Attachment;
use super::{Entity, Presence, cannot};
use crate::Error;
use crate::transport::gaps::Gid;
use crate::transport::service::PendingCalls;
use crate::transport::{Call, Client, Endpoint, OnRequest, OnResponse, Reply, Server};

pub(super) struct ZenohServer {
    _queryable: Queryable<()>,
    _presence: Presence,
}

impl ZenohServer {
    pub(super) fn new(entity: Entity, on_request: OnRequest) -> Result<Self, Error> {
        let (endpoint, node) = (entity.endpoint.clone(), Arc::downgrade(&entity.node));
        let key = entity.data_key.clone();
        let receive = move |query: Query| {
            // A tool that lists keys asks with a wildcard and no payload, which is not a call.
            let Some(request) = query.payload().cloned() else {
                return;
            };
            let Some(asked) = Attachment::received(query.attachment(), &endpoint) else {
                return;
            };
            let (key, node) = (key.clone(), node.clone());
            let reply = Reply::new(move |response| {
                if node.strong_count() == 0 {
                    return Ok(());
                }
                let attachment = Attachment::now(asked.number, asked.gid).to_bytes();
                let sent = query.reply(&key, response).attachment(attachment).wait();
                sent.map_err(cannot(format_args!("respond on {key}")))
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

pub(super) struct ZenohClient {
    pending: PendingCalls,
    querier: Querier<'static>,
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
            querier: querier.map_err(entity.cannot("declare"))?,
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
        let call = self.pending.add(on_response);
        let (answer, endpoint) = (call.answerer(), self.endpoint.clone());
        let receive = move |reply: zenoh::query::Reply| {
            if let Ok(sample) = reply.result()
                && Attachment::received(sample.attachment(), &endpoint).is_some()
            {
                answer(&sample.payload().to_bytes());
            }
        };
        self.querier
            .get()
            .payload(request)
            .attachment(Attachment::now(call.number(), self.gid).to_bytes())
            .callback(receive)
            .wait()
            .map_err(cannot(format_args!("call {}", self.endpoint.name)))?;
        Ok(call)
    }
}
