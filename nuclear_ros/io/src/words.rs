//! `io`, `tcp` and `udp`: the words on the binding line.

use crate::address::{explain, resolve};
use crate::descriptor::Descriptor;
use crate::parameter::Provided;
use crate::tcp::Acceptor;
use crate::udp::Receiver;
use crate::watch::{Endpoint, watch};
use crate::{Interest, Listener, Udp};
use nuclear_ros_core::Binding;
use nuclear_ros_core::extend::Declaration;
use nuclear_ros_core::graph::Node;
use std::fmt::Debug;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::os::fd::{AsFd, AsRawFd};
use std::sync::Arc;

/// The words that trigger a reaction from outside the process.
///
/// Each has one task waiting or running at a time, and what arrives meanwhile waits in the kernel.
/// A reaction may have several of them, and other triggers too. What cannot be opened fails the
/// plant's build, and unbinding closes what was.
pub trait IoWords: Sized + crate::sealed::Sealed {
    /// Runs the reaction, with an [`Io`](crate::Io), for as long as `descriptor` is ready. So a
    /// reaction must read what there is, and one that waits to write must
    /// [disable](nuclear_ros_core::ReactionHandle::disable) itself when it has nothing to say.
    ///
    /// The word keeps a duplicate of the descriptor. Pass it by value to hand it over, or by
    /// reference to go on using it.
    ///
    /// - After the task that reports a [close](crate::Io::is_closed), the watch ends. If it was the
    ///   reaction's last trigger, the reaction is unbound.
    /// - Readiness is never lost. It waits while the reaction is disabled, and is offered again
    ///   10 ms after a task that failed or was dropped.
    fn io(self, descriptor: impl AsFd, interest: Interest) -> Self;

    /// Listens on `address`, and runs the reaction with each [`Connection`](crate::Connection).
    /// `0.0.0.0` is any IPv4 address of this machine, and `[::]` any IPv6 one. Port 0 picks a free
    /// port.
    ///
    /// Connections wait while the reaction is disabled. One whose task is dropped is closed.
    fn tcp(self, address: impl ToSocketAddrs + Debug) -> Self;

    /// Runs the reaction with each [`Datagram`](crate::Datagram) that `udp` describes, in order.
    ///
    /// Like a message, one that arrives while the reaction is disabled is counted and dropped.
    fn udp(self, udp: Udp) -> Self;

    /// Completes the binding, and returns what its last `tcp` or `udp` opened. `None` if that was
    /// nothing, as when the port is taken and the build is going to fail.
    fn listener(self) -> Option<Listener>;
}

impl IoWords for Binding<'_> {
    fn io(self, descriptor: impl AsFd, interest: Interest) -> Self {
        let number = descriptor.as_fd().as_raw_fd();
        self.declare(|declaration| {
            let node = Node::new("descriptor", number.to_string());
            let watched = Descriptor::duplicate(descriptor.as_fd(), interest)
                .and_then(|descriptor| watch(declaration, node, descriptor))
                .map_err(|error| explain(format_args!("watch descriptor {number}"), error));
            conclude::<Descriptor>(declaration, watched);
        })
    }

    fn tcp(self, address: impl ToSocketAddrs + Debug) -> Self {
        let opened = resolve(address).and_then(|addresses| Acceptor::open(&addresses));
        self.declare(|declaration| listen(declaration, "tcp", opened))
    }

    fn udp(self, udp: Udp) -> Self {
        self.declare(|declaration| listen(declaration, "udp", Receiver::open(udp)))
    }

    fn listener(self) -> Option<Listener> {
        let mut listener = None;
        self.declare(|declaration| listener = declaration.shared::<Option<Listener>>().take());
        listener
    }
}

fn listen<E: Endpoint>(
    declaration: &mut Declaration,
    protocol: &'static str,
    opened: io::Result<(E, SocketAddr)>,
) {
    let watched = opened.and_then(|(endpoint, address)| {
        *declaration.shared() = Some(Listener {
            handle: declaration.handle(),
            address,
            socket: Arc::downgrade(&endpoint.descriptor()),
        });
        let node = Node::new(protocol, address.to_string());
        watch(declaration, node, endpoint)
            .map_err(|error| explain(format_args!("watch {address}"), error))
    });
    conclude::<E>(declaration, watched);
}

fn conclude<E: Endpoint>(declaration: &mut Declaration, watched: io::Result<()>) {
    // Even after an error, or the parameter would be blamed as well.
    declaration.shared::<Provided<E::Event>>().mark();
    if let Err(error) = watched {
        declaration.refuse(error);
    }
}
