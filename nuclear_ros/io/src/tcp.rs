//! `Connection`: accepts TCP connections.

use crate::address::{explain, first_usable, socket_for};
use crate::parameter::Provided;
use crate::poller::readiness;
use crate::watch::Endpoint;
use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input, TriggerHandle};
use rustix::event::PollFlags;
use socket2::Type;
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::sync::Arc;

/// How many connections the kernel holds until they are accepted.
const BACKLOG: i32 = 1024;

/// The parameter of a [`tcp`](crate::IoWords::tcp) reaction: a connection that is now the
/// reaction's own. It is never passed twice, so another trigger finds none.
///
/// To serve it without blocking a worker, bind a reaction to its stream. That unbinds itself, and
/// closes the stream, when the peer has gone.
///
/// ```
/// use nuclear_ros::io::{Connection, Interest, Io, IoWords};
/// use nuclear_ros::{BoxError, Reactions, Reactor};
/// use std::io::{self, Read, Write};
///
/// struct Echo;
///
/// impl Reactor for Echo {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         let binder = reactions.binder();
///         let accept = move |_: &Self, connection: Connection| -> Result<(), BoxError> {
///             connection.stream.set_nonblocking(true)?;
///             binder.bind(|reactions| {
///                 reactions.on(Self::echo).io(connection.stream, Interest::READ);
///             })?;
///             Ok(())
///         };
///         reactions.on(accept).tcp("127.0.0.1:0");
///     }
/// }
///
/// impl Echo {
///     fn echo(&self, mut io: Io) -> io::Result<()> {
///         let mut bytes = [0; 1024];
///         let count = io.read(&mut bytes)?;
///         io.write_all(&bytes[..count])
///     }
/// }
/// # nuclear_ros::PowerPlant::builder().install(Echo).build().unwrap();
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Connection {
    /// The stream, in blocking mode. Dropping it closes the connection.
    pub stream: TcpStream,
    /// The address that the peer connected to.
    pub local: SocketAddr,
    /// The peer's address.
    pub remote: SocketAddr,
}

impl Connection {
    /// Wraps a stream, to call a reaction from a test.
    ///
    /// # Errors
    /// If it is not connected.
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        let remote = stream.peer_addr()?;
        Self::accepted((stream, remote))
    }

    fn accepted((stream, remote): (TcpStream, SocketAddr)) -> io::Result<Self> {
        Ok(Self {
            local: stream.local_addr()?,
            remote,
            stream,
        })
    }
}

impl Input for Connection {
    type State = ();

    fn bind(declaration: &mut Declaration) {
        Provided::<Self>::require(declaration, "Connection", "tcp");
    }

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        cause.take().ok_or(DropReason::Missing("Connection"))
    }
}

pub(crate) struct Acceptor(Arc<TcpListener>);

impl Acceptor {
    /// Also returns the address that it listens on.
    pub(crate) fn open(addresses: &[SocketAddr]) -> io::Result<(Self, SocketAddr)> {
        first_usable(addresses, "listen for TCP on", |address| {
            let socket = socket_for(address, Type::STREAM)?;
            // Lets a program that restarts have its port back at once. Two still cannot listen on it.
            socket.set_reuse_address(true)?;
            socket.bind(&address.into())?;
            socket.listen(BACKLOG)?;
            let listener = TcpListener::from(socket);
            let address = listener.local_addr()?;
            Ok((Self(Arc::new(listener)), address))
        })
    }
}

impl Endpoint for Acceptor {
    type Event = Connection;
    const CONSUMES: bool = true;
    const WAITS_WHILE_DISABLED: bool = true;

    fn descriptor(&self) -> Arc<dyn AsFd + Send + Sync> {
        self.0.clone()
    }

    fn take(&mut self, _: &TriggerHandle) -> io::Result<Option<Connection>> {
        match self.0.accept().and_then(Connection::accepted) {
            Ok(connection) => Ok(Some(connection)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            // Out of descriptors, `accept` fails even when nobody is waiting.
            Err(_) if readiness(&self.0, PollFlags::IN)?.is_empty() => Ok(None),
            Err(error) => Err(explain("accept a connection", error)),
        }
    }
}
