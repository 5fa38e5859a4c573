//! `Listener`: what `tcp` or `udp` opened.

use nuclear_ros_core::ReactionHandle;
use std::io;
use std::net::SocketAddr;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Weak;

/// A reaction, and the socket that it listens on. Get it from
/// [`listener`](crate::IoWords::listener). It does not keep the socket open.
#[derive(Clone, Debug)]
pub struct Listener {
    pub(crate) handle: ReactionHandle,
    pub(crate) address: SocketAddr,
    pub(crate) socket: Weak<dyn AsFd + Send + Sync>,
}

impl Listener {
    /// The reaction's handle. Unbinding closes the socket.
    pub fn handle(&self) -> &ReactionHandle {
        &self.handle
    }

    /// The address that it listens on, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A duplicate of the socket: to set an option, or to make a [`UdpSender`](crate::UdpSender)
    /// that sends from its port. It must stay non-blocking, and holds the port until it is dropped.
    ///
    /// # Errors
    /// If the reaction has been unbound, or the process has no descriptor to spare.
    pub fn socket(&self) -> io::Result<OwnedFd> {
        let socket = self.socket.upgrade().ok_or_else(closed)?;
        socket.as_fd().try_clone_to_owned()
    }
}

pub(crate) fn closed() -> io::Error {
    let cause = "the socket is closed, because its reaction was unbound";
    io::Error::new(io::ErrorKind::NotConnected, cause)
}
