//! Resolves addresses and interfaces, and opens sockets on them.

use nix::ifaddrs::getifaddrs;
use nix::net::if_::if_nametoindex;
use nix::sys::socket::SockaddrStorage;
use socket2::{Domain, Socket, Type};
use std::fmt::{Debug, Display};
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

/// Puts what was being done in front of an error, and keeps its kind.
pub(crate) fn explain(action: impl Display, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {action}: {error}"))
}

pub(crate) fn resolve(address: impl ToSocketAddrs + Debug) -> io::Result<Vec<SocketAddr>> {
    let resolved = address.to_socket_addrs().map(Iterator::collect);
    resolved.map_err(|error| explain(format_args!("resolve {address:?}"), error))
}

/// Tries `addresses` in turn. If all fail, the error is the last one's.
///
/// An address that is taken ends the search: another would hide the clash.
pub(crate) fn first_usable<T>(
    addresses: &[SocketAddr],
    action: &str,
    mut attempt: impl FnMut(SocketAddr) -> io::Result<T>,
) -> io::Result<T> {
    let mut failure = None;
    for &address in addresses {
        match attempt(address).map_err(|error| explain(format_args!("{action} {address}"), error)) {
            Err(error) if error.kind() != io::ErrorKind::AddrInUse => failure = Some(error),
            result => return result,
        }
    }
    Err(failure.unwrap_or_else(|| invalid(format!("there is no address to {action}"))))
}

pub(crate) fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause.into())
}

/// A socket that does not block, for the IP version of `address` alone.
pub(crate) fn socket_for(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    socket.set_nonblocking(true)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    }
    Ok(socket)
}

/// The index of the interface with this name or address.
pub(crate) fn interface_index(interface: &str) -> io::Result<u32> {
    let index = match interface.parse::<IpAddr>() {
        Ok(wanted) => getifaddrs()?
            .find(|each| each.address.and_then(internet).map(|own| own.ip()) == Some(wanted))
            .and_then(|each| if_nametoindex(each.interface_name.as_str()).ok()),
        Err(_) => if_nametoindex(interface).ok(),
    };
    index.ok_or_else(|| invalid(format!("this machine has no interface {interface}")))
}

pub(crate) fn internet(address: SockaddrStorage) -> Option<SocketAddr> {
    let version_4 = address.as_sockaddr_in().map(|&address| address.into());
    version_4.or_else(|| address.as_sockaddr_in6().map(|&address| address.into()))
}
