//! The transport with nobody at the other end.

use super::{
    Call, Client, Endpoint, Node, OnDemand, OnPayload, OnRequest, OnResponse, Publisher, Server,
    Subscription,
};
use crate::Error;

pub(super) struct Unconnected;

impl Node for Unconnected {
    fn advertise(&self, _: &Endpoint, _: OnDemand) -> Result<Box<dyn Publisher>, Error> {
        Ok(Box::new(Self))
    }

    fn subscribe(&self, _: &Endpoint, _: OnPayload) -> Result<Box<dyn Subscription>, Error> {
        Ok(Box::new(Self))
    }

    fn serve(&self, _: &Endpoint, _: OnRequest) -> Result<Box<dyn Server>, Error> {
        Ok(Box::new(Self))
    }

    fn client(&self, _: &Endpoint) -> Result<Box<dyn Client>, Error> {
        Ok(Box::new(Self))
    }
}

impl Publisher for Unconnected {
    fn publish(&self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }
}

impl Subscription for Unconnected {}

impl Server for Unconnected {}

impl Client for Unconnected {
    fn server_is_ready(&self) -> bool {
        false
    }

    fn call(&self, _: &[u8], _: OnResponse) -> Result<Call, Error> {
        Ok(Call::unanswerable())
    }
}
