//! `Datagram`: one that has arrived.

use super::receiver::Arrival;
use super::settings::Kind;
use super::{bad_data, codec, encode};
use crate::address::explain;
use crate::listener::closed;
use crate::lock;
use crate::parameter::{Provided, Remembered};
use nix::sys::socket::{ControlMessage, MsgFlags, SockaddrStorage, sendmsg};
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use nuclear_ros_core::{DropReason, Message};
use std::fmt;
use std::io::{self, IoSlice};
use std::net::{SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;
use std::sync::{Arc, Mutex, Weak};

/// The parameter of a [`udp`](crate::IoWords::udp) reaction. Clones share the payload.
///
/// When another trigger runs the reaction, it gets the last one again, which is then not
/// [fresh](Self::is_fresh). Until there has been one, such tasks are dropped unless the parameter
/// is an `Option`.
///
/// ```
/// use nuclear_ros::io::Datagram;
///
/// # struct Echo;
/// impl Echo {
///     fn answer(&self, datagram: Datagram) -> std::io::Result<()> {
///         datagram.reply_bytes(datagram.payload())
///     }
/// }
///
/// let ping = Datagram::new("ping", "127.0.0.1:5000".parse()?, "127.0.0.1:7".parse()?);
/// Echo.answer(ping.clone())?;
/// assert_eq!(ping.take_replies(), [b"ping"]);
/// # Ok::<(), nuclear_ros::BoxError>(())
/// ```
#[derive(Clone)]
pub struct Datagram {
    contents: Arc<Contents>,
    is_fresh: bool,
}

struct Contents {
    payload: Vec<u8>,
    remote: SocketAddr,
    local: SocketAddr,
    reply_path: ReplyPath,
}

pub(super) enum ReplyPath {
    /// Weak, so that a datagram that is kept does not hold the port.
    Socket(Weak<UdpSocket>, Arrival),
    Test(Mutex<Vec<Vec<u8>>>),
}

impl Datagram {
    /// A datagram from `remote` to `local`, to call a reaction from a test. Replies to it are not
    /// sent, but kept for [`take_replies`](Self::take_replies).
    pub fn new(payload: impl Into<Vec<u8>>, remote: SocketAddr, local: SocketAddr) -> Self {
        let reply_path = ReplyPath::Test(Mutex::default());
        Self::of(payload.into(), remote, local, reply_path)
    }

    pub(super) fn of(
        payload: Vec<u8>,
        remote: SocketAddr,
        local: SocketAddr,
        reply_path: ReplyPath,
    ) -> Self {
        let contents = Arc::new(Contents {
            payload,
            remote,
            local,
            reply_path,
        });
        let is_fresh = true;
        Self { contents, is_fresh }
    }

    /// Its bytes, of which there may be none.
    pub fn payload(&self) -> &[u8] {
        &self.contents.payload
    }

    /// Who sent it.
    pub fn remote(&self) -> SocketAddr {
        self.contents.remote
    }

    /// Where it was sent: an address of this machine, a broadcast address or a group.
    pub fn local(&self) -> SocketAddr {
        self.contents.local
    }

    /// Whether it triggered this task. If not, it is the one that triggered an earlier task.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// Reads the payload with the [codec](Message::CODEC) of `T`. Without one, this does not compile.
    ///
    /// # Errors
    /// If the codec refuses it. The error names the sender.
    pub fn decode<T: Message>(&self) -> io::Result<T> {
        codec::<T>().decode(self.payload()).map_err(|cause| {
            let (name, remote) = (T::name(), self.remote());
            bad_data(format!("cannot decode {name} from {remote}: {cause}"))
        })
    }

    /// Encodes `message`, and sends it as [`reply_bytes`](Self::reply_bytes) does.
    pub fn reply<T: Message>(&self, message: &T) -> io::Result<()> {
        self.reply_bytes(&encode(message)?)
    }

    /// Answers the sender, from the address and port that it sent to. The answer to a broadcast or
    /// multicast comes from this machine's own address.
    ///
    /// # Errors
    /// As for [`UdpSender`](crate::UdpSender), and if the reaction has been unbound.
    pub fn reply_bytes(&self, bytes: &[u8]) -> io::Result<()> {
        let sent = match &self.contents.reply_path {
            ReplyPath::Socket(socket, arrival) => (socket.upgrade().ok_or_else(closed))
                .and_then(|socket| send_back(&socket, *arrival, bytes, self.remote())),
            ReplyPath::Test(replies) => {
                lock(replies).push(bytes.to_vec());
                Ok(())
            }
        };
        sent.map_err(|error| explain(format_args!("reply to {}", self.remote()), error))
    }

    /// Removes and returns the replies to a datagram that was made with [`new`](Self::new).
    pub fn take_replies(&self) -> Vec<Vec<u8>> {
        match &self.contents.reply_path {
            ReplyPath::Socket(..) => Vec::new(),
            ReplyPath::Test(replies) => std::mem::take(&mut lock(replies)),
        }
    }
}

/// Names the source address, since a machine with several might choose one that the peer ignores.
fn send_back(socket: &UdpSocket, mut via: Arrival, bytes: &[u8], to: SocketAddr) -> io::Result<()> {
    let kind = via.kind();
    let source = match &mut via {
        Arrival::V4(info) => {
            // Else the interface would choose the source address (ip(7)).
            info.ipi_ifindex = 0;
            Some(ControlMessage::Ipv4PacketInfo(info))
        }
        Arrival::V6(info) => {
            (kind == Kind::Unicast).then_some(ControlMessage::Ipv6PacketInfo(info))
        }
    };
    let (bytes, to) = ([IoSlice::new(bytes)], SockaddrStorage::from(to));
    let flags = MsgFlags::MSG_DONTWAIT;
    sendmsg(
        socket.as_raw_fd(),
        &bytes,
        source.as_slice(),
        flags,
        Some(&to),
    )?;
    Ok(())
}

impl Input for Datagram {
    type State = Remembered<Self>;

    fn bind(declaration: &mut Declaration) -> Self::State {
        Provided::<Self>::require(declaration, "Datagram", "udp");
        Remembered::new(declaration)
    }

    fn fetch(last: &Self::State, cause: &mut Cause) -> Result<Self, DropReason> {
        let is_fresh = false;
        let remembered = || last.get().map(|last| Self { is_fresh, ..last });
        let datagram = cause.take().or_else(remembered);
        datagram.ok_or(DropReason::Missing("Datagram"))
    }
}

impl fmt::Debug for Datagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (length, remote, local) = (self.payload().len(), self.remote(), self.local());
        write!(f, "Datagram({length} bytes from {remote} to {local})")
    }
}
