//! YAML as it was written, for the bridge's parameter files.

use crate::origin::Rank;
use crate::store::Strangers;
use crate::tree::{self, Node, Repeats};
use crate::{ConfigError, Origin, Settings};
use std::fmt::Display;
use std::path::Path;

/// Reads a file of overrides. As in ROS, a repeated key or a later document adds to what came before.
pub fn read(path: &Path) -> Result<Node, ConfigError> {
    let origin = Origin::new(Rank::Override, path.display().to_string());
    let bytes =
        tree::bytes(path).map_err(|cause| error(&origin, format!("cannot read it: {cause}")));
    tree::parse_with(&bytes?, &origin, Repeats::Merge)
}

/// Parses the value of one override, which `by` gave.
pub fn parse(yaml: &str, by: &str) -> Result<Node, ConfigError> {
    let origin = Origin::new(Rank::Override, by);
    let node =
        tree::parse(yaml.as_bytes(), &origin).map_err(|fault| error(&origin, fault.cause()))?;
    Ok(Node::new(node.content, &origin))
}

/// Like [`Settings::preset`], but each value keeps its spelling and its line.
pub fn preset(settings: &Settings, values: Vec<(String, Node)>) -> Result<(), ConfigError> {
    settings.store.set(values, Strangers::Keep)
}

/// A fault at `origin`.
pub fn error(origin: &Origin, cause: impl Display) -> ConfigError {
    ConfigError::new(origin, cause)
}
