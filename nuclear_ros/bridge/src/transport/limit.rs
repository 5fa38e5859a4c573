//! Holds every transport to [`Transport::MAX_MESSAGE_BYTES`], in both directions.

use super::{
    Call, Client, Endpoint, Incident, Node, OnDemand, OnPayload, OnRequest, OnResponse, Publisher,
    Reply, Server, Subscription, Transport,
};
use crate::Error;

pub(super) struct Limited<N>(pub(super) N);

/// A publisher or client.
struct Sender<S: ?Sized> {
    inner: Box<S>,
    endpoint: Endpoint,
}

impl<N: Node> Node for Limited<N> {
    fn advertise(
        &self,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Box<dyn Publisher>, Error> {
        Ok(Box::new(Sender {
            inner: self.0.advertise(topic, on_demand)?,
            endpoint: topic.clone(),
        }))
    }

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error> {
        let endpoint = topic.clone();
        let on_payload = move |payload: Vec<u8>| {
            if admit(&endpoint, &payload) {
                on_payload(payload);
            }
        };
        self.0.subscribe(topic, Box::new(on_payload))
    }

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error> {
        let endpoint = service.clone();
        let on_request = move |request: &[u8], reply: Reply| {
            if admit(&endpoint, request) {
                let endpoint = endpoint.clone();
                on_request(
                    request,
                    Reply::new(move |response| reply.send(fitting(&endpoint, response)?)),
                );
            }
        };
        self.0.serve(service, Box::new(on_request))
    }

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error> {
        Ok(Box::new(Sender {
            inner: self.0.client(service)?,
            endpoint: service.clone(),
        }))
    }
}

impl Publisher for Sender<dyn Publisher> {
    fn publish(&self, payload: &[u8]) -> Result<(), Error> {
        self.inner.publish(fitting(&self.endpoint, payload)?)
    }

    fn publish_from(&self, buffer: &mut Vec<u8>) -> Result<(), Error> {
        fitting(&self.endpoint, buffer)?;
        self.inner.publish_from(buffer)
    }
}

impl Client for Sender<dyn Client> {
    fn server_is_ready(&self) -> bool {
        self.inner.server_is_ready()
    }

    fn call(&self, request: &[u8], on_response: OnResponse) -> Result<Call, Error> {
        let endpoint = self.endpoint.clone();
        let on_response = move |response: &[u8]| {
            if admit(&endpoint, response) {
                on_response(response);
            }
        };
        self.inner
            .call(fitting(&self.endpoint, request)?, Box::new(on_response))
    }
}

fn fitting<'a>(endpoint: &Endpoint, outgoing: &'a [u8]) -> Result<&'a [u8], Error> {
    match outgoing.len() {
        ..=Transport::MAX_MESSAGE_BYTES => Ok(outgoing),
        length => Err(Error::Transport {
            action: format!("send {length} bytes on {}", endpoint.name),
            cause: format!(
                "the largest message is {} bytes",
                Transport::MAX_MESSAGE_BYTES
            ),
        }),
    }
}

fn admit(endpoint: &Endpoint, incoming: &[u8]) -> bool {
    let fits = incoming.len() <= Transport::MAX_MESSAGE_BYTES;
    if !fits {
        endpoint.report(Incident::Refused("it is larger than 64 MiB"));
    }
    fits
}
