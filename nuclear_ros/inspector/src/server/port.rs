//! Finds a port.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};

/// Robots on one machine get neighbouring ports, which are easy to guess.
const NEIGHBOURS: u16 = 10;

/// Listens at `address` or, if its port is taken, on one of the next few, or else on any.
pub(crate) fn listen(mut address: SocketAddr) -> io::Result<TcpListener> {
    let wanted = address.port();
    for port in wanted..=wanted.saturating_add(NEIGHBOURS) {
        address.set_port(port);
        match TcpListener::bind(address) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {}
            result => return result,
        }
    }
    address.set_port(0);
    TcpListener::bind(address)
}
