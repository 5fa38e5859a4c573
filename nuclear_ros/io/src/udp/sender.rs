//! `UdpSender`: emits messages as datagrams.

use super::encode;
use crate::address::{first_usable, interface_index, resolve, socket_for};
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use nuclear_ros_core::{DropReason, Message};
use socket2::Type;
use std::fmt::Debug;
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, OnceLock};

/// Sends messages to unicast, broadcast and multicast addresses. Take it as a parameter, or keep
/// one in the reactor. Clones share their sockets.
///
/// Sending does not block, unless a host name has to be looked up. Every error that the system
/// reports is returned: `WouldBlock` means that the network is not keeping up.
///
/// ```
/// use nuclear_ros::io::UdpSender;
/// use nuclear_ros::{Codec, Message};
///
/// #[derive(Message)]
/// #[message(codec = SCORE)]
/// struct Score(u8);
///
/// const SCORE: Codec<Score> = Codec::new(
///     |score, bytes| Ok(bytes.push(score.0)),
///     |bytes| Ok(Score(u8::from_le_bytes(bytes.try_into()?))),
/// );
///
/// # let scoreboard = std::net::UdpSocket::bind("127.0.0.1:0")?;
/// # let address = scoreboard.local_addr()?;
/// UdpSender::new().send(&Score(2), address)?;
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// A message without a codec does not compile:
///
/// ```compile_fail,E0080
/// #[derive(nuclear_ros::Message)]
/// struct Score(u8);
///
/// nuclear_ros::io::UdpSender::new().send(&Score(2), "127.0.0.1:0");
/// ```
#[derive(Clone, Debug, Default)]
pub struct UdpSender(Arc<Sockets>);

#[derive(Debug)]
enum Sockets {
    /// One for IPv4 and one for IPv6, each opened when first needed.
    Automatic([OnceLock<UdpSocket>; 2]),
    Chosen(UdpSocket),
}

impl Default for Sockets {
    fn default() -> Self {
        Self::Automatic(Default::default())
    }
}

impl UdpSender {
    /// Sends over IPv4 and IPv6, from an address and a port that the system chooses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends from `address`, and multicasts on the interface that has it. `0.0.0.0`, `[::]` and
    /// port 0 leave that part to the system.
    ///
    /// To send from a port that a reaction listens on, see [`Datagram::reply`](crate::Datagram::reply)
    /// and [`Listener::socket`](crate::Listener::socket).
    ///
    /// # Errors
    /// If the address is not this machine's, or the port is taken.
    pub fn bind(address: impl ToSocketAddrs + Debug) -> io::Result<Self> {
        let socket = first_usable(&resolve(address)?, "send UDP from", |address| {
            let socket = open(address)?;
            socket.bind(&address.into())?;
            match address.ip() {
                own if own.is_unspecified() => {}
                IpAddr::V4(own) => socket.set_multicast_if_v4(&own)?,
                IpAddr::V6(own) => {
                    socket.set_multicast_if_v6(interface_index(&own.to_string())?)?;
                }
            }
            Ok(socket)
        })?;
        Ok(Self(Arc::new(Sockets::Chosen(socket.into()))))
    }

    /// Sends through a socket of your own, with its options, such as a hop limit. This allows it to
    /// broadcast, and makes it non-blocking.
    pub fn from_socket(socket: impl Into<UdpSocket>) -> io::Result<Self> {
        let socket = socket.into();
        socket.set_broadcast(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self(Arc::new(Sockets::Chosen(socket))))
    }

    /// Sends `message` as one datagram, through its [codec](Message::CODEC).
    pub fn send<T: Message>(&self, message: &T, to: impl ToSocketAddrs + Debug) -> io::Result<()> {
        self.send_bytes(&encode(message)?, to)
    }

    /// Sends `bytes` as one datagram.
    pub fn send_bytes(&self, bytes: &[u8], to: impl ToSocketAddrs + Debug) -> io::Result<()> {
        first_usable(&resolve(to)?, "send a datagram to", |to| {
            self.socket_to(to)?.send_to(bytes, to).map(drop)
        })
    }

    fn socket_to(&self, to: SocketAddr) -> io::Result<&UdpSocket> {
        let slot = match &*self.0 {
            Sockets::Automatic(slots) => &slots[usize::from(to.is_ipv6())],
            Sockets::Chosen(socket) => return Ok(socket),
        };
        match slot.get() {
            Some(socket) => Ok(socket),
            None => open(to).map(|socket| slot.get_or_init(|| socket.into())),
        }
    }
}

fn open(address: SocketAddr) -> io::Result<socket2::Socket> {
    let socket = socket_for(address, Type::DGRAM)?;
    socket.set_broadcast(true)?;
    Ok(socket)
}

/// Each reaction has a sender of its own, whose sockets close when it is unbound.
impl Input for UdpSender {
    type State = Self;

    fn bind(_: &mut Declaration) -> Self {
        Self::new()
    }

    fn fetch(sender: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(sender.clone())
    }
}
