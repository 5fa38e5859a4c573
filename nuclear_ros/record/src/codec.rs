//! The codec of any serde type.

use nuclear_ros_bridge::__private::msgpack::{decode, encode};
use nuclear_ros_core::Codec;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The codec that lets a serde type be recorded and captured: MessagePack, with the names of fields.
///
/// Old files stay readable when a field is added with `#[serde(default)]`, or removed. For a change
/// that gives old bytes another meaning, raise the [version](Codec::version).
///
/// ```
/// use nuclear_ros::{Message, record};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Message, Serialize, Deserialize)]
/// #[message(name = "robot/Ball", codec = record::msgpack().version(2))]
/// struct Ball { x: f64, y: f64 }
/// ```
pub const fn msgpack<T: Serialize + DeserializeOwned>() -> Codec<T> {
    Codec::new(
        |message, buffer| Ok(encode(message, buffer)?),
        |bytes| Ok(decode(bytes)?),
    )
    .encoding("msgpack")
}
