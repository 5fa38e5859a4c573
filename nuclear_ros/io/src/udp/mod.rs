//! Receives and sends UDP datagrams.

mod datagram;
mod receiver;
mod sender;
mod settings;

pub use datagram::Datagram;
pub(crate) use receiver::Receiver;
pub use sender::UdpSender;
pub use settings::Udp;

use nuclear_ros_core::{Codec, Message};
use std::io;

/// Fails to compile for a message that has no codec.
fn codec<T: Message>() -> Codec<T> {
    const { T::CODEC.expect("a message needs a codec to travel over UDP: add `#[message(codec = …)]`") }
}

fn encode<T: Message>(message: &T) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoded = codec::<T>().encode(message, &mut bytes);
    encoded.map_err(|cause| bad_data(format!("cannot encode {}: {cause}", T::name())))?;
    Ok(bytes)
}

fn bad_data(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
