//! The traits of generated types.

use std::fmt::Debug;

use nuclear_ros_core::{Codec, Message};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cdr::{Cdr, Decoder, Encoder};
use crate::{CdrError, RosType};

/// A ROS 2 message, or a service's request or response. Only generated types implement it.
///
/// As a [`Message`] it has its ROS name, CDR as its codec, and the stamp of its `header`, if any.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a ROS message",
    note = "use a type from `nuclear_ros::msg`, or one generated from a .msg file by `nuclear_ros_codegen`"
)]
pub trait RosMessage:
    Message + Cdr + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned
{
    /// The type's name, hash and definition.
    const ROS_TYPE: &'static RosType;

    /// Replaces the contents of `payload` with this message in little-endian CDR, header included.
    ///
    /// Nothing is allocated if `payload` already has the capacity.
    ///
    /// # Errors
    /// If a string or sequence is longer than its bound, or a string holds a NUL. `payload` is
    /// then left empty.
    fn encode(&self, payload: &mut Vec<u8>) -> Result<(), CdrError> {
        payload.clear();
        append(self, payload)
    }

    /// Reads a CDR payload of either byte order. Bytes after the message are ignored, as DDS pads.
    ///
    /// Whatever lengths the payload claims, this allocates at most eight times its size.
    ///
    /// # Errors
    /// If the payload is not a whole, valid message of this type.
    fn decode(payload: &[u8]) -> Result<Self, CdrError> {
        Decoder::new(payload, Self::MIN_BYTES)
            .and_then(|mut decoder| Self::read_cdr(&mut decoder))
            .map_err(|error| error.in_message(Self::ROS_TYPE))
    }
}

/// Appends the whole payload to `buffer`, or nothing.
fn append<M: RosMessage>(message: &M, buffer: &mut Vec<u8>) -> Result<(), CdrError> {
    let start = buffer.len();
    message
        .write_cdr(&mut Encoder::new(buffer))
        .map_err(|error| {
            buffer.truncate(start);
            error.in_message(M::ROS_TYPE)
        })
}

/// The [`Message::CODEC`] of a generated type.
pub const fn codec<M: RosMessage>() -> Codec<M> {
    Codec::new(
        |message, buffer| Ok(append(message, buffer)?),
        |payload| Ok(M::decode(payload)?),
    )
    .encoding("cdr")
}

/// Seals [`RosService`], as [`Cdr`] does [`RosMessage`].
pub trait GeneratedService {}

/// A ROS 2 service. Only generated types implement it.
pub trait RosService: GeneratedService + Send + Sync + 'static {
    /// What a client sends.
    type Request: RosMessage;
    /// What the server answers.
    type Response: RosMessage;
    /// The service's own name, hash and definition.
    const ROS_TYPE: &'static RosType;
}
