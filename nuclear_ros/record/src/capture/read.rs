//! Reads a capture's file.

use super::format::{METADATA, Manifest};
use crate::format::key;
use crate::mcap_file::{McapFile, Message};
use nuclear_ros_core::BoxError;
use std::path::Path;

pub(super) struct Contents {
    pub(super) manifest: Manifest,
    pub(super) messages: Vec<Encoded>,
}

/// A message, and what its codec was.
pub(super) struct Encoded(Message);

impl Contents {
    pub(super) fn read(path: &Path) -> Result<Self, BoxError> {
        let mut file = McapFile::open(path)?;
        let manifest = match file.metadata(METADATA) {
            Some(metadata) => Manifest::from_metadata(metadata)?,
            None if file.is_cut_short() => Err("it is cut short or damaged")?,
            None => Err("it is an MCAP file, but not a capture")?,
        };
        let messages = std::iter::from_fn(|| file.next().transpose());
        let messages = Result::from_iter(messages.map(|message| message.map(Encoded)))?;
        Ok(Self { manifest, messages })
    }
}

impl Encoded {
    pub(super) fn name(&self) -> &str {
        &self.0.channel.type_name
    }

    /// The codec's encoding and version.
    pub(super) fn layout(&self) -> (&str, &str) {
        let channel = &self.0.channel;
        (&channel.encoding, channel.get(key::VERSION).unwrap_or("?"))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0.payload
    }
}
