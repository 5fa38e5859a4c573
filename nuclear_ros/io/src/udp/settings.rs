//! `Udp`: which datagrams to listen for.

use crate::address::resolve;
use std::fmt::Debug;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

/// Which datagrams a [`udp`](crate::IoWords::udp) reaction gets. Others that reach its port are
/// counted and dropped. A fault in these settings fails the plant's build.
///
/// ```
/// use nuclear_ros::io::Udp;
///
/// let commands = Udp::unicast("0.0.0.0:7000");
/// let referee = Udp::broadcast(3838).interface("wlan0");
/// let team = Udp::multicast("239.226.152.162:7447");
/// ```
#[derive(Debug)]
#[must_use]
pub struct Udp {
    pub(super) addresses: io::Result<Vec<SocketAddr>>,
    pub(super) kinds: Vec<Kind>,
    pub(super) interface: Option<String>,
    pub(super) is_shared: bool,
}

/// What sort of address a datagram was sent to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Unicast,
    Broadcast,
    Multicast,
}

impl Udp {
    /// Those sent to `address`. `0.0.0.0` is any IPv4 address of this machine, and `[::]` any IPv6
    /// one. Port 0 picks a free port.
    pub fn unicast(address: impl ToSocketAddrs + Debug) -> Self {
        Self::new(Kind::Unicast, address)
    }

    /// IPv4 broadcasts to `port`. The port is [shared](Self::shared).
    pub fn broadcast(port: u16) -> Self {
        Self::new(Kind::Broadcast, (Ipv4Addr::UNSPECIFIED, port))
    }

    /// Those sent to one IPv4 or IPv6 group and port. The port is [shared](Self::shared).
    ///
    /// The group is joined on one [`interface`](Self::interface): by default, the one it is routed to.
    pub fn multicast(group: impl ToSocketAddrs + Debug) -> Self {
        Self::new(Kind::Multicast, group)
    }

    /// Takes broadcasts as well, on a unicast port of `0.0.0.0`. Two sockets would not do, since
    /// the system gives each unicast datagram to just one of them.
    pub fn and_broadcast(mut self) -> Self {
        self.kinds.push(Kind::Broadcast);
        self
    }

    /// Takes only what arrives on the interface with this name or IP address.
    pub fn interface(mut self, name_or_address: impl Into<String>) -> Self {
        self.interface = Some(name_or_address.into());
        self
    }

    /// Lets other sockets that also allow it use the port. Each gets every broadcast and multicast,
    /// but only one gets a unicast datagram.
    pub fn shared(mut self) -> Self {
        self.is_shared = true;
        self
    }

    fn new(kind: Kind, address: impl ToSocketAddrs + Debug) -> Self {
        Self {
            addresses: resolve(address),
            kinds: vec![kind],
            interface: None,
            is_shared: kind != Kind::Unicast,
        }
    }
}
