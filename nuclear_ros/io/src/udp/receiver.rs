//! Opens a UDP socket, and takes datagrams from it.

use super::datagram::{Datagram, ReplyPath};
use super::settings::{Kind, Udp};
use crate::address::{explain, first_usable, interface_index, internet, invalid, socket_for};
use crate::watch::Endpoint;
use nix::errno::Errno;
use nix::libc::{in_pktinfo, in6_pktinfo};
use nix::sys::socket::{ControlMessageOwned, MsgFlags, recvmsg, setsockopt, sockopt};
use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::TriggerHandle;
use socket2::{InterfaceIndexOrAddress, Socket, Type};
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::os::fd::{AsFd, AsRawFd};
use std::sync::Arc;

/// UDP's length field has 16 bits, so no datagram is cut short.
const LARGEST_DATAGRAM: usize = 1 << 16;

/// Room for our two control messages, and for any that the user's socket options add.
const CONTROL_BYTES: usize = 512;

pub(crate) struct Receiver {
    socket: Arc<UdpSocket>,
    port: u16,
    kinds: Vec<Kind>,
    interface: Option<u32>,
    buffer: Vec<u8>,
    control: Vec<u8>,
    /// The kernel's running count of datagrams that it had no room for.
    overflowed: u32,
}

/// How a datagram reached this machine.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    V4(in_pktinfo),
    V6(in6_pktinfo),
}

impl Arrival {
    fn destination(self) -> IpAddr {
        match self {
            Self::V4(info) => info.ipi_addr.s_addr.to_ne_bytes().into(),
            Self::V6(info) => info.ipi6_addr.s6_addr.into(),
        }
    }

    fn interface(self) -> u32 {
        match self {
            Self::V4(info) => info.ipi_ifindex.cast_unsigned(),
            Self::V6(info) => info.ipi6_ifindex,
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            _ if self.destination().is_multicast() => Kind::Multicast,
            // The first is the address in the header, and the second is this machine's (ip(7)).
            Self::V4(info) if info.ipi_addr.s_addr != info.ipi_spec_dst.s_addr => Kind::Broadcast,
            _ => Kind::Unicast,
        }
    }
}

impl Receiver {
    /// Also returns the address that it listens on.
    pub(crate) fn open(udp: Udp) -> io::Result<(Self, SocketAddr)> {
        let interface = udp.interface.as_deref().map(interface_index).transpose()?;
        first_usable(&udp.addresses?, "listen for UDP on", |mut address| {
            let socket = socket_for(address, Type::DGRAM)?;
            socket.set_reuse_address(udp.is_shared)?;
            setsockopt(&socket, sockopt::RxqOvfl, &1)?;
            match &mut address {
                SocketAddr::V4(_) => setsockopt(&socket, sockopt::Ipv4PacketInfo, &true)?,
                SocketAddr::V6(address) => {
                    setsockopt(&socket, sockopt::Ipv6RecvPacketInfo, &true)?;
                    address.set_scope_id(interface.unwrap_or(address.scope_id()));
                }
            }
            check(&udp.kinds, address)?;
            // Bound to a group's address, a socket gets neither other groups' datagrams nor unicast.
            socket.bind(&address.into())?;
            if address.ip().is_multicast() {
                let joined = join(&socket, address, interface);
                joined.map_err(|error| explain("join the group on that interface", error))?;
            }
            let socket = UdpSocket::from(socket);
            let address = socket.local_addr()?;
            let receiver = Self {
                socket: Arc::new(socket),
                port: address.port(),
                kinds: udp.kinds.clone(),
                interface,
                buffer: vec![0; LARGEST_DATAGRAM],
                control: vec![0; CONTROL_BYTES],
                overflowed: 0,
            };
            Ok((receiver, address))
        })
    }
}

/// Refuses settings under which some of the wanted datagrams could never arrive.
fn check(kinds: &[Kind], address: SocketAddr) -> io::Result<()> {
    // The scopes of one interface and of one link (RFC 4291, section 2.7).
    let is_local = |group: &Ipv6Addr| matches!(group.segments()[0] & 0xf, 1 | 2);
    let lacks_scope =
        matches!(address, SocketAddr::V6(it) if is_local(it.ip()) && it.scope_id() == 0);
    let address = address.ip();
    match (kinds.contains(&Kind::Multicast), address.is_multicast()) {
        (true, true) if lacks_scope => Err(invalid("a link-local group needs an `interface`")),
        (true, false) => Err(invalid("it is not a multicast group")),
        (false, true) => Err(invalid("it is a multicast group: use `Udp::multicast`")),
        _ if address == Ipv4Addr::BROADCAST => Err(invalid("use `Udp::broadcast` for that")),
        _ if kinds.contains(&Kind::Broadcast) && address != Ipv4Addr::UNSPECIFIED => Err(invalid(
            "broadcasts reach only 0.0.0.0: listen there, and choose an `interface`",
        )),
        _ => Ok(()),
    }
}

fn join(socket: &Socket, group: SocketAddr, interface: Option<u32>) -> io::Result<()> {
    match group {
        SocketAddr::V4(group) => {
            let interface = InterfaceIndexOrAddress::Index(interface.unwrap_or(0));
            socket.join_multicast_v4_n(group.ip(), &interface)
        }
        SocketAddr::V6(group) => socket.join_multicast_v6(group.ip(), group.scope_id()),
    }
}

impl Endpoint for Receiver {
    type Event = Datagram;
    const CONSUMES: bool = true;
    const WAITS_WHILE_DISABLED: bool = false;

    fn descriptor(&self) -> Arc<dyn AsFd + Send + Sync> {
        self.socket.clone()
    }

    fn take(&mut self, reaction: &TriggerHandle) -> io::Result<Option<Datagram>> {
        let mut buffers = [IoSliceMut::new(&mut self.buffer)];
        let (socket, control) = (self.socket.as_raw_fd(), Some(&mut self.control[..]));
        let received = match recvmsg(socket, &mut buffers, control, MsgFlags::MSG_DONTWAIT) {
            Err(Errno::EAGAIN | Errno::EINTR) => return Ok(None),
            received => received.map_err(|error| explain("receive a datagram", error.into()))?,
        };
        let mut arrival = None;
        for message in received.cmsgs()? {
            match message {
                ControlMessageOwned::Ipv4PacketInfo(info) => arrival = Some(Arrival::V4(info)),
                ControlMessageOwned::Ipv6PacketInfo(info) => arrival = Some(Arrival::V6(info)),
                ControlMessageOwned::RxqOvfl(total) if total != self.overflowed => {
                    let lost = total.wrapping_sub(std::mem::replace(&mut self.overflowed, total));
                    reaction.count_drops(DropReason::Refused("socket buffer full"), lost.into());
                }
                _ => {}
            }
        }
        let (length, remote) = (received.bytes, received.address.and_then(internet));

        let is_wanted = |arrival: &Arrival| {
            self.kinds.contains(&arrival.kind())
                && self.interface.is_none_or(|own| own == arrival.interface())
        };
        let Some((arrival, remote)) = arrival.filter(is_wanted).zip(remote) else {
            let reason = DropReason::Refused("sent to another kind of address or interface");
            reaction.count_drops(reason, 1);
            return Ok(None);
        };
        let local = SocketAddr::new(arrival.destination(), self.port);
        let path = ReplyPath::Socket(Arc::downgrade(&self.socket), arrival);
        let payload = self.buffer[..length].to_vec();
        Ok(Some(Datagram::of(payload, remote, local, path)))
    }
}
