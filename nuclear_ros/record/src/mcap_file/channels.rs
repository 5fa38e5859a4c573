//! What a file says of its topics.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::records::{Fault, Fields};
use crate::format::{Table, key};
use crate::text::printable;

#[derive(PartialEq, Eq)]
pub(crate) struct Channel {
    pub(crate) id: u16,
    pub(crate) topic: String,
    /// The schema's name, or nothing.
    pub(crate) type_name: Arc<str>,
    pub(crate) encoding: String,
    metadata: Table,
}

impl Channel {
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.metadata.get(key).map(String::as_str)
    }
}

/// Fit for a log, whatever the file holds.
impl fmt::Display for Channel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.get(key::TRACK).unwrap_or(&self.type_name);
        write!(
            formatter,
            "{} ({})",
            printable(&self.topic),
            printable(kind)
        )
    }
}

/// The schemas and channels that have been read so far.
#[derive(Default)]
pub(super) struct Channels {
    type_names: BTreeMap<u16, Arc<str>>,
    pub(super) by_id: BTreeMap<u16, Arc<Channel>>,
}

impl Channels {
    pub(super) fn add_schema(&mut self, mut fields: Fields<'_>) -> Result<(), Fault> {
        (self.type_names).insert(fields.u16()?, fields.string()?.into());
        Ok(())
    }

    pub(super) fn add_channel(&mut self, mut fields: Fields<'_>) -> Result<(), Fault> {
        let (id, schema) = (fields.u16()?, fields.u16()?);
        let channel = Channel {
            id,
            topic: fields.string()?,
            type_name: self.type_names.get(&schema).cloned().unwrap_or_default(),
            encoding: fields.string()?,
            metadata: fields.table()?,
        };
        if self.by_id.get(&id).is_none_or(|known| **known != channel) {
            self.by_id.insert(id, Arc::new(channel));
        }
        Ok(())
    }
}
