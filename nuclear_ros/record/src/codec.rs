//! The codec of any serde type, and the care that any codec needs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use nuclear_ros_bridge::__private::msgpack::{decode, encode};
use nuclear_ros_core::{BoxError, Codec};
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

/// Runs a user's codec. Its panic is to cost one message, and not the file or the emitter's task.
pub(crate) fn guarded<T>(code: impl FnOnce() -> Result<T, BoxError>) -> Result<T, BoxError> {
    catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|_| Err("its codec panicked".into()))
}

pub(crate) fn missing(message: &str) -> String {
    format!(
        "{message} has no codec: derive Serialize and Deserialize for it, and add \
         `#[message(codec = record::msgpack())]`"
    )
}
