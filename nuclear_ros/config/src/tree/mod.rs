//! YAML as a tree whose nodes know where they were written.

mod parse;
pub(crate) mod scalar;
mod text;

pub(crate) use parse::{Repeats, parse, parse_with};
pub(crate) use text::{bytes, read};

use crate::error::excerpt;
use crate::{ConfigError, Origin, Value};
use indexmap::IndexMap;
use std::fmt;

/// The most bytes in a file, and the most that its aliases may add.
const MAX_SIZE: usize = 1 << 20;
/// The most maps and lists inside one another.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Node {
    pub content: Content,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub enum Content {
    /// Nothing was written: an empty file, or a key alone.
    Blank,
    /// Kept as text, since only the struct knows whether `1.10` is a number or a version.
    Plain(String),
    Quoted(String),
    List(Vec<Node>),
    Map(Box<Entries>),
}

pub(crate) type Entries = IndexMap<String, Node>;

/// Nodes are equal if they say the same, wherever they say it.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl Node {
    pub(crate) fn new(content: Content, origin: &Origin) -> Self {
        let origin = origin.clone();
        Self { content, origin }
    }

    /// Whether they are equal but for the order of lists, which a `HashSet` writes differently each time.
    pub(crate) fn is_permutation_of(&self, other: &Self) -> bool {
        self.in_order() == other.in_order()
    }

    fn in_order(&self) -> String {
        let mut items: Vec<String> = match &self.content {
            Content::List(items) => items.iter().map(Self::in_order).collect(),
            Content::Map(entries) => (entries.iter())
                .map(|(key, node)| format!("{key:?}: {}", node.in_order()))
                .collect(),
            scalar => return format!("{scalar:?}"),
        };
        items.sort_unstable();
        format!("[{}]", items.join(", "))
    }

    /// The node for a value that will stand `depth` levels down.
    pub(crate) fn of(value: &Value, origin: &Origin, depth: usize) -> Result<Self, ConfigError> {
        if depth > MAX_DEPTH {
            return Err(too_deep(origin));
        }
        let child = |value| Self::of(value, origin, depth + 1);
        let content = match value {
            Value::String(text) => Content::Quoted(text.clone()),
            Value::List(items) => Content::List(items.iter().map(child).collect::<Result<_, _>>()?),
            Value::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((key.clone(), child(value)?)));
                Content::Map(Box::new(entries.collect::<Result<_, _>>()?))
            }
            scalar => Content::Plain(scalar.to_string()),
        };
        Ok(Self::new(content, origin))
    }

    /// What the node means to YAML, with no struct to ask.
    pub(crate) fn value(&self) -> Value {
        match &self.content {
            Content::Blank => Value::Null,
            Content::Plain(text) => scalar::resolve(text),
            Content::Quoted(text) => Value::String(text.clone()),
            Content::List(items) => items.iter().map(Self::value).collect(),
            Content::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, node)| (key.clone(), node.value()));
                Value::Map(entries.collect())
            }
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        match &self.content {
            Content::Plain(text) => scalar::is_null(text),
            content => *content == Content::Blank,
        }
    }

    /// The text of a scalar that is not null.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Quoted(text) if !self.is_null() => Some(text),
            _ => None,
        }
    }

    pub(crate) fn entries(&self) -> Option<&Entries> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// Lays a higher layer over this one.
    pub(crate) fn merge(&mut self, higher: &Self) {
        match (&mut self.content, &higher.content) {
            // A section whose keys have all been commented out.
            (Content::Map(_), Content::Blank) => {}
            (Content::Map(entries), Content::Map(higher_entries)) => {
                for (key, node) in higher_entries.iter() {
                    match entries.get_mut(key) {
                        Some(own) => own.merge(node),
                        None => _ = entries.insert(key.clone(), node.clone()),
                    }
                }
                self.origin = higher.origin.clone();
            }
            _ => *self = higher.clone(),
        }
    }

    /// Lays `higher` over what has this dotted name, making maps on the way as needed.
    pub(crate) fn merge_at(&mut self, name: &str, higher: &Self) {
        if self.entries().is_none() {
            self.content = Content::Map(Box::default());
        }
        self.origin = higher.origin.clone();
        let Content::Map(entries) = &mut self.content else {
            return;
        };
        // A key may hold dots itself, so the longest one that exists is preferred.
        let dots = name.match_indices('.').map(|(index, _)| index);
        let mut ends = dots.chain([name.len()]).rev();
        let end = ends.find(|&end| entries.contains_key(&name[..end]));
        let (key, rest) = name.split_at(end.or(name.find('.')).unwrap_or(name.len()));
        let child = entries.entry(key.to_owned());
        let child = child.or_insert_with(|| Self::new(Content::Blank, &higher.origin));
        match rest.strip_prefix('.') {
            Some(rest) => child.merge_at(rest, higher),
            None => child.merge(higher),
        }
    }
}

/// What an error says that it found.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Blank => f.write_str("nothing"),
            Content::Plain(text) => write!(f, "`{}`", excerpt(text)),
            Content::Quoted(text) => write!(f, "\"{}\"", excerpt(text)),
            Content::List(items) => write!(f, "a list of {}", items.len()),
            Content::Map(_) => f.write_str("a map"),
        }
    }
}

fn too_deep(origin: &Origin) -> ConfigError {
    let cause = format_args!("values are nested more than {MAX_DEPTH} deep");
    ConfigError::new(origin, cause)
}
