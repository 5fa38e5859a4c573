//! The transport over rcl, which works with whichever middleware the user's ROS has.
//!
//! Messages cross rcl already serialised, and services are converted by rmw, so no C message
//! layout is mirrored here. Each file
//! wraps one kind of rcl object, and all `unsafe` code of the bridge is in this folder.
//!
//! rcl objects point at each other. So each wrapper keeps its object at a fixed address
//! ([`handle::Handle`]) and holds an `Arc` of the node, which therefore outlives it.

#![allow(unsafe_code)]

mod client;
mod context;
mod graph;
mod handle;
mod listener;
mod message;
#[cfg(test)]
mod names_agree;
mod publisher;
mod qos;
mod server;
mod status;
mod subscription;
mod type_support;
mod wait_set;

use std::ffi::CString;
use std::sync::Arc;

use self::client::RclClient;
use self::context::Context;
use self::listener::{Listener, Watched};
use self::publisher::RclPublisher;
use self::server::RclServer;
use self::subscription::RclSubscription;
use super::incident::Remote;
use super::{
    Call, Client, Endpoint, Node, OnDemand, OnPayload, OnRequest, OnResponse, Publisher, Server,
    Subscription,
};
use crate::Error;
use crate::names::NodeName;

pub(super) struct RclNode {
    listener: Listener,
    context: Arc<Context>,
}

impl RclNode {
    pub(super) fn open(name: &NodeName, enclave: Option<&str>) -> Result<Self, Error> {
        // Names arrive resolved, so rcl gets no remapping rule to apply a second time.
        let arguments = enclave.map(|enclave| ["--ros-args", "--enclave", enclave]);
        let arguments = arguments.as_slice().as_flattened();
        let context = Arc::new(Context::new(name.namespace(), name.name(), arguments)?);
        Ok(Self {
            listener: Listener::start(&context, Remote::node_name(name.namespace(), name.name()))?,
            context,
        })
    }
}

impl Node for RclNode {
    fn advertise(
        &self,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Box<dyn Publisher>, Error> {
        let publisher = RclPublisher::new(&self.context, topic, on_demand)?;
        Ok(Box::new(self.listener.watch_publisher(publisher)))
    }

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error> {
        let subscription = RclSubscription::new(&self.context, topic, on_payload)?;
        Ok(Box::new(self.listener.watch_subscription(subscription)))
    }

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error> {
        let server = RclServer::new(&self.context, service, on_request)?;
        Ok(Box::new(self.listener.watch_server(server)))
    }

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error> {
        let client = RclClient::new(&self.context, service)?;
        Ok(Box::new(self.listener.watch_client(client)))
    }
}

impl Publisher for Watched<RclPublisher> {
    fn publish(&self, payload: &[u8]) -> Result<(), Error> {
        self.endpoint().publish(payload)
    }
}

impl Subscription for Watched<RclSubscription> {}

impl Server for Watched<RclServer> {}

impl Client for Watched<RclClient> {
    fn server_is_ready(&self) -> bool {
        self.endpoint().server_is_ready()
    }

    fn call(&self, request: &[u8], on_response: OnResponse) -> Result<Call, Error> {
        self.endpoint().call(request, on_response)
    }
}

fn c_string(text: &str) -> Result<CString, Error> {
    CString::new(text).map_err(|cause| Error::Transport {
        action: format!("pass {text:?} to rcl"),
        cause: cause.to_string(),
    })
}
