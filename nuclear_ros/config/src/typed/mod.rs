//! From the layers' trees to the user's struct, and back to a list of values.

mod deserialize;
mod fault;
mod listing;
mod serialize;
mod unread;

use crate::origin::Rank;
use crate::tree::{Content, Node};
use crate::{ConfigError, Origin, Setting, Value};
use fault::Fault;
use serde::{Serialize, de::DeserializeOwned};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub(crate) type Erased = Arc<dyn Any + Send + Sync>;
pub(crate) type Check = Box<dyn Fn(&Erased) -> Result<(), String> + Send + Sync>;

/// Reads a tree as one type, and writes that out again.
#[derive(Clone, Copy)]
pub(crate) struct Type(fn(&Node) -> Result<(Erased, Value), Fault>);

impl Type {
    pub(crate) fn of<T: Serialize + DeserializeOwned + Send + Sync + 'static>() -> Self {
        Self(|node| {
            let typed = T::deserialize(node)?;
            let value = serialize::to_value(&typed)?;
            Ok((Arc::new(typed), value))
        })
    }

    fn read(self, node: &Node) -> Result<(Erased, Value), Fault> {
        contain(|| self.0(node)).map_err(|fault| fault.at(node))
    }
}

pub(crate) fn read_alone<T: DeserializeOwned>(node: &Node) -> Result<T, ConfigError> {
    T::deserialize(node).map_err(|fault| fault.at(node).into_error(&node.origin))
}

/// One line of YAML that reads as `values` again.
pub(crate) fn write_alone<T: Serialize>(values: &T) -> Result<String, String> {
    let value = serialize::to_value(values).map_err(|fault| fault.to_string())?;
    Ok(value.to_string())
}

/// All that one reaction knows of its file before it is read.
pub(crate) struct Schema {
    of: Type,
    checks: Vec<Check>,
    /// What the struct makes of keys that nobody wrote. As a layer, it lets a file set one key of a
    /// section and leave the others, which `#[serde(default)]` on the outer struct alone does not.
    implied: Option<Node>,
    compiled_in: Node,
    default: Origin,
}

/// What the layers came to, for one reaction.
pub(crate) struct Reading {
    pub(crate) typed: Erased,
    pub(crate) merged: Node,
    pub(crate) settings: Vec<Setting>,
}

/// The layers above the defaults.
pub(crate) struct Written<'a> {
    pub(crate) file: &'a str,
    /// What the names of the file's values start with.
    pub(crate) prefix: &'a str,
    pub(crate) files: &'a [Node],
    /// By their names after the prefix.
    pub(crate) overrides: Vec<(&'a str, &'a Node)>,
    /// Says where files were looked for.
    pub(crate) searched: &'a str,
}

impl Schema {
    pub(crate) fn new(of: Type, file: &str, compiled_in: Option<Node>, checks: Vec<Check>) -> Self {
        let default = Origin::new(Rank::Struct, format!("default for {file}"));
        let compiled_in = compiled_in.unwrap_or(Node::new(Content::Blank, &default));
        let implied = of.read(&compiled_in).ok().and_then(|(_, value)| {
            let node = Node::of(&value, &default, 0).ok()?;
            // A type that does not read what it writes would convert its defaults twice.
            let (_, again) = of.read(&node).ok()?;
            let again = Node::of(&again, &default, 0).ok()?;
            again.is_permutation_of(&node).then_some(node)
        });
        Self {
            of,
            checks,
            implied,
            compiled_in,
            default,
        }
    }

    pub(crate) fn read(&self, written: &Written<'_>) -> Result<Reading, ConfigError> {
        let mut merged = self.merge(self.implied.as_ref(), written);
        let mut read = self.of.read(&merged);
        if read.is_err() && self.implied.is_some() {
            // A key that is written under an alias clashes with its own default.
            let bare = self.merge(None, written);
            if let Ok(value) = self.of.read(&bare) {
                (merged, read) = (bare, Ok(value));
            }
        }
        let checked = read.and_then(|(typed, value)| {
            unread::Search::run(&merged, &value, &|trial| self.of.read(trial).is_ok())?;
            for check in &self.checks {
                contain(|| check(&typed).map_err(Fault::new)).map_err(|fault| fault.at(&merged))?;
            }
            Ok((typed, value))
        });
        let (typed, value) = checked.map_err(|fault| {
            let lacks_file = fault.is_missing_key() && written.files.is_empty();
            let error = fault.into_error(&merged.origin);
            if !lacks_file {
                return error;
            }
            let cause = format_args!("{}; {}", error.cause(), written.searched);
            ConfigError::new(&Origin::new(Rank::Struct, written.file), cause)
        })?;
        let mut settings = Vec::new();
        let name = written.prefix.to_owned();
        listing::list(name, value, Some(&merged), &self.default, &mut settings);
        Ok(Reading {
            typed,
            merged,
            settings,
        })
    }

    fn merge(&self, implied: Option<&Node>, written: &Written<'_>) -> Node {
        let mut merged = Node::new(Content::Blank, &self.default);
        let layers = implied
            .into_iter()
            .chain([&self.compiled_in])
            .chain(written.files);
        for layer in layers {
            // An empty file says nothing, but is the place to blame for a key that is missing.
            if !layer.is_null() || merged.is_null() {
                merged.merge(layer);
            }
        }
        for (name, node) in &written.overrides {
            match name.strip_prefix('.') {
                Some(name) => merged.merge_at(name, node),
                None => merged.merge(node),
            }
        }
        merged
    }
}

/// Runs the user's code. `Duration::from_secs_f32(-1.0)` in it must not end the watching thread.
fn contain<T>(code: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or_default();
        Err(Fault::new(format_args!("reading it panicked: {text}")))
    })
}
