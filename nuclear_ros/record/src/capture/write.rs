//! Turns a failure into the bytes of an MCAP file.

use super::format::{METADATA, Manifest, Parameter, Stored};
use crate::codec;
use crate::format::{key, to_log_time};
use mcap::records::{MessageHeader, Metadata};
use mcap::{McapError, McapResult, WriteOptions, Writer};
use nuclear_ros_core::extend::{AnyMessage, Value, short_type_name};
use nuclear_ros_core::{Failure, FailureKind, Layout, Time};
use std::collections::BTreeMap;
use std::io::Cursor;

/// A panic's message may quote a whole image, and readers limit the size of metadata.
const LONGEST_CAUSE: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(super) enum WriteError {
    #[error("it is too large")]
    TooLarge,
    #[error(transparent)]
    Mcap(#[from] McapError),
}

/// The capture of a failure at `time`, if it fits in `room` bytes.
pub(super) fn to_bytes(
    failure: &Failure,
    time: Time,
    room: u64,
) -> Result<(Vec<u8>, Manifest), WriteError> {
    let options = WriteOptions::new().library("nuclear_ros").compression(None);
    let mut file = Draft {
        writer: options.create(Cursor::new(Vec::new()))?,
        time,
        messages: 0,
        room,
    };
    let mut parameters = Vec::new();
    for (number, argument) in (1..).zip(&failure.arguments) {
        let values = argument.values.iter();
        parameters.push(Parameter {
            type_name: short_type_name(argument.parameter),
            values: Result::from_iter(values.map(|value| file.store(number, value)))?,
        });
    }
    let kind = match failure.kind {
        FailureKind::Panic => "panic",
        _ => "error",
    };
    let manifest = Manifest {
        reaction: failure.reaction.clone(),
        kind: kind.to_owned(),
        cause: failure.cause[..failure.cause.floor_char_boundary(LONGEST_CAUSE)].to_owned(),
        parameters,
    };
    let bytes = file.finish(&manifest)?;
    match bytes.len() as u64 <= room {
        true => Ok((bytes, manifest)),
        false => Err(WriteError::TooLarge),
    }
}

struct Draft {
    writer: Writer<Cursor<Vec<u8>>>,
    time: Time,
    messages: u32,
    /// What is left for payloads, so that a long window of images is given up early.
    room: u64,
}

impl Draft {
    fn store(&mut self, parameter: usize, value: &Value) -> Result<Stored, WriteError> {
        Ok(match value {
            Value::Message(message) => match encode(message) {
                Ok((payload, layout)) => self.add(parameter, message, &payload, layout)?,
                Err(why) => Stored::Unsaved(why),
            },
            Value::Time(time) => Stored::Time(time.as_nanos()),
            Value::Duration(it) => Stored::Duration(it.as_nanos().try_into().unwrap_or(u64::MAX)),
            Value::Source(source) => Stored::Source(source.name().map(str::to_owned)),
            Value::Absent => Stored::Absent,
            other => Stored::Unsaved(format!("a capture cannot hold {other:?}")),
        })
    }

    fn add(
        &mut self,
        parameter: usize,
        message: &AnyMessage,
        payload: &[u8],
        layout: Layout,
    ) -> Result<Stored, WriteError> {
        let room = self.room.checked_sub(payload.len() as u64);
        self.room = room.ok_or(WriteError::TooLarge)?;

        let schema = self
            .writer
            .add_schema(&short_type_name(message.name()), "", &[])?;
        let topic = format!("parameter{parameter}");
        let metadata = BTreeMap::from([(key::VERSION.to_owned(), layout.version.to_string())]);
        let header = MessageHeader {
            channel_id: (self.writer).add_channel(schema, &topic, layout.encoding, &metadata)?,
            sequence: self.messages,
            log_time: to_log_time(self.time),
            publish_time: to_log_time(message.stamp().unwrap_or(self.time)),
        };
        self.writer.write_to_known_channel(&header, payload)?;
        self.messages += 1;
        Ok(Stored::Message(header.sequence))
    }

    fn finish(mut self, manifest: &Manifest) -> McapResult<Vec<u8>> {
        self.writer.write_metadata(&Metadata {
            name: METADATA.to_owned(),
            metadata: manifest.to_metadata(),
        })?;
        self.writer.finish()?;
        Ok(self.writer.into_inner().into_inner())
    }
}

/// A message that made a reaction panic may do the same to its codec.
fn encode(message: &AnyMessage) -> Result<(Vec<u8>, Layout), String> {
    let name = short_type_name(message.name());
    let mut payload = Vec::new();
    match codec::guarded(|| message.encode(&mut payload).transpose()) {
        Ok(Some(layout)) => Ok((payload, layout)),
        Ok(None) => Err(codec::missing(&name)),
        Err(error) => Err(format!("{name} could not be encoded: {error}")),
    }
}
