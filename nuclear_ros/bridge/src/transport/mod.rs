//! What carries bytes between nodes.
//!
//! A transport knows names, type names and QoS, and nothing of Rust types or the power plant.
//! The traits are private, so they can grow; `conformance` holds what every transport must do.
//! Actions and lifecycle nodes are made of topics and services, so they would need nothing more.

#[cfg(test)]
mod conformance;
mod endpoint;
#[cfg(any(feature = "ros", feature = "zenoh"))]
mod gaps;
mod incident;
mod limit;
mod memory;
mod none;
#[cfg(feature = "ros")]
mod rcl;
mod service;
#[cfg(feature = "zenoh")]
pub(crate) mod zenoh;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::endpoint::Endpoint;
pub(crate) use self::incident::Incident;
use self::limit::Limited;
pub use self::memory::MemoryBus;
pub(crate) use self::service::{Call, Client, OnRequest, OnResponse, Reply, Server};
#[cfg(feature = "zenoh")]
pub use self::zenoh::ZenohSettings;

use crate::names::NodeName;
use crate::{ArgumentError, Error};

/// How a bridge reaches other nodes.
///
/// The default is the first that the build has of `Ros` (the `ros` feature), `Zenoh` (the `zenoh`
/// feature) and `None`. The names `ros`, `zenoh` and `none` parse, for a command line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Transport {
    /// The sourced ROS 2 installation, through rcl and whichever middleware that uses.
    Ros,
    /// Zenoh, as ROS's rmw_zenoh speaks it. It needs no ROS installation.
    #[cfg(feature = "zenoh")]
    Zenoh(ZenohSettings),
    /// No other nodes: nothing is sent, and nothing arrives.
    None,
    /// Other bridges in this process that have the same bus. For tests.
    Memory(MemoryBus),
}

impl Transport {
    /// The size of the largest message, request or response, as CDR: 64 MiB. A larger one is not
    /// sent, and is counted and dropped if it arrives.
    pub const MAX_MESSAGE_BYTES: usize = 64 << 20;

    pub(crate) fn open(
        &self,
        name: &NodeName,
        enclave: Option<&str>,
        #[cfg_attr(not(feature = "zenoh"), expect(unused_variables))] give_up: GiveUp<'_>,
    ) -> Result<Box<dyn Node>, Error> {
        tracing::debug!(
            namespace = name.namespace(),
            name = name.name(),
            enclave,
            "opening the node"
        );
        Ok(match self {
            #[cfg(feature = "ros")]
            Self::Ros => Box::new(Limited(rcl::RclNode::open(name, enclave)?)),
            #[cfg(not(feature = "ros"))]
            Self::Ros => return Err(Error::BuiltWithoutRos),
            #[cfg(feature = "zenoh")]
            Self::Zenoh(settings) => Box::new(Limited(zenoh::ZenohNode::open(
                settings, name, enclave, give_up,
            )?)),
            Self::None => Box::new(Limited(none::Unconnected)),
            Self::Memory(bus) => Box::new(Limited(bus.join(name))),
        })
    }
}

impl Default for Transport {
    fn default() -> Self {
        let built_in = "ros".parse().or_else(|_| "zenoh".parse());
        built_in.unwrap_or(Self::None)
    }
}

impl fmt::Display for Transport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Ros => "ros",
            #[cfg(feature = "zenoh")]
            Self::Zenoh(_) => "zenoh",
            Self::None => "none",
            Self::Memory(_) => "memory",
        })
    }
}

impl FromStr for Transport {
    type Err = ArgumentError;

    fn from_str(name: &str) -> Result<Self, ArgumentError> {
        let transport = match name {
            "ros" if cfg!(feature = "ros") => Ok(Self::Ros),
            "ros" => Err(Error::BuiltWithoutRos),
            #[cfg(feature = "zenoh")]
            "zenoh" => Ok(Self::Zenoh(ZenohSettings::new())),
            #[cfg(not(feature = "zenoh"))]
            "zenoh" => Err(Error::BuiltWithoutZenoh),
            "none" => Ok(Self::None),
            _ => Err(Error::UnknownTransport(name.to_owned())),
        };
        transport.map_err(ArgumentError)
    }
}

/// Says whether to stop waiting for the network, because the plant has been told to stop.
pub(crate) type GiveUp<'a> = &'a dyn Fn() -> bool;

/// Hears `true` when another node starts to subscribe, and `false` when the last one stops.
pub(crate) type OnDemand = Box<dyn Fn(bool) + Send + Sync>;

/// Hears each payload that another node publishes: CDR with its header, not yet checked.
/// It is owned, so that one which the transport has just joined from fragments needs no second copy.
pub(crate) type OnPayload = Box<dyn Fn(Vec<u8>) + Send + Sync>;

/// A node on some transport. It never hears, nor counts as demand for, its own publications.
/// It may call its own services.
///
/// Callbacks come on any thread. They must be quick, and must not call the transport, except to
/// send a [`Reply`] or drop a [`Call`].
///
/// No call waits for a peer for more than a moment, whatever the QoS: a shutdown would wait too.
pub(crate) trait Node: Send + Sync {
    fn advertise(&self, topic: &Endpoint, on_demand: OnDemand)
    -> Result<Box<dyn Publisher>, Error>;

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error>;

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error>;

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error>;
}

/// Leaves the topic when dropped.
pub(crate) trait Publisher: Send + Sync {
    /// Sends CDR with its header.
    fn publish(&self, payload: &[u8]) -> Result<(), Error>;

    /// The same, from a buffer that will be used again. A transport that would copy the bytes into
    /// one of its own may take this one, and leave another.
    fn publish_from(&self, buffer: &mut Vec<u8>) -> Result<(), Error> {
        self.publish(buffer)
    }
}

/// Leaves the topic when dropped.
pub(crate) trait Subscription: Send + Sync {}
