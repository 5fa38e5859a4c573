//! What a capture holds besides its messages. docs/crash-capture.md describes it: users keep these
//! files, so every later release must read what this one writes.

use crate::format::{Table, check_version};
use serde::{Deserialize, Serialize};

/// The name of the MCAP metadata record that makes a file a capture.
pub(crate) const METADATA: &str = "nuclear_ros.capture";

const VERSION: u32 = 1;

/// A failure, and where its arguments are.
#[derive(Debug)]
pub(crate) struct Manifest {
    pub(crate) reaction: String,
    /// `panic` or `error`.
    pub(crate) kind: String,
    pub(crate) cause: String,
    pub(crate) parameters: Vec<Parameter>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Parameter {
    #[serde(rename = "type")]
    pub(crate) type_name: String,
    pub(crate) values: Vec<Stored>,
}

/// An [`extend::Value`](nuclear_ros_core::extend::Value) in a file. Times are in nanoseconds.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stored {
    /// The file's message with this number, from 0.
    Message(u32),
    Time(i64),
    Duration(u64),
    Source(Option<String>),
    Absent,
    /// Why a value is not in the file.
    Unsaved(String),
}

impl Manifest {
    pub(super) fn to_metadata(&self) -> Table {
        let parameters = serde_json::to_string(&self.parameters).expect("it has no map");
        let entries = [
            ("version", &VERSION.to_string()),
            ("reaction", &self.reaction),
            ("kind", &self.kind),
            ("cause", &self.cause),
            ("parameters", &parameters),
        ];
        Table::from(entries.map(|(key, value)| (key.to_owned(), value.to_owned())))
    }

    pub(crate) fn from_metadata(metadata: &Table) -> Result<Self, String> {
        let take = |key: &str| {
            metadata
                .get(key)
                .cloned()
                .ok_or(format!("it has no `{key}`"))
        };
        check_version(metadata.get("version"), VERSION)?;
        Ok(Self {
            reaction: take("reaction")?,
            kind: take("kind")?,
            cause: take("cause")?,
            parameters: serde_json::from_str(&take("parameters")?)
                .map_err(|error| format!("its `parameters` are damaged: {error}"))?,
        })
    }

    /// As in `Detector::detect(Trigger<Image>, Time)`.
    pub(crate) fn signature(&self) -> String {
        let types = Vec::from_iter(self.parameters.iter().map(|it| it.type_name.as_str()));
        format!("{}({})", self.reaction, types.join(", "))
    }

    /// Why each parameter that lacks a value does.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = String> {
        let numbered = (1..).zip(&self.parameters);
        numbered.filter_map(|(number, Parameter { type_name, values })| {
            values.iter().find_map(|value| match value {
                Stored::Unsaved(why) => Some(format!("parameter {number}, {type_name}: {why}")),
                _ => None,
            })
        })
    }
}
