//! The transport with nobody at the other end.

use super::{Endpoint, Node, OnDemand, OnPayload, Publisher, Subscription};
use crate::Error;

pub(super) struct Unconnected;

impl Node for Unconnected {
    fn advertise(&self, _: &Endpoint, _: OnDemand) -> Result<Box<dyn Publisher>, Error> {
        Ok(Box::new(Self))
    }

    fn subscribe(&self, _: &Endpoint, _: OnPayload) -> Result<Box<dyn Subscription>, Error> {
        Ok(Box::new(Self))
    }
}

impl Publisher for Unconnected {
    fn publish(&self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }
}

impl Subscription for Unconnected {}
