//! An error on its way up the tree, gathering its key and line.

use crate::error::unknown;
use crate::tree::Node;
use crate::{ConfigError, Origin};
use serde::{de, ser};
use std::fmt::{self, Display};

#[derive(Debug)]
pub struct Fault {
    cause: String,
    origin: Option<Origin>,
    /// The dotted keys from the node that it has reached down to the faulty one.
    path: String,
    is_missing_key: bool,
}

impl Fault {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self {
            cause: cause.to_string(),
            origin: None,
            path: String::new(),
            is_missing_key: false,
        }
    }

    pub(super) fn expected(what: impl Display, found: &Node) -> Self {
        Self::new(format_args!("must be {what}, found {found}"))
    }

    pub(super) fn unknown_key<'a>(
        key: &str,
        node: &Node,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut fault = Self::new(unknown("key", key, known));
        fault.origin = Some(node.origin.clone());
        fault
    }

    /// Whether the fault is that no layer sets some key.
    pub(crate) fn is_missing_key(&self) -> bool {
        self.is_missing_key
    }

    /// Blames `node`, unless something inside it has been blamed.
    ///
    /// A check of a whole struct can only name its keys in words. Of those that it names, the one
    /// from the highest layer is the likeliest to have been the mistake.
    pub(super) fn at(mut self, node: &Node) -> Self {
        if self.origin.is_none() {
            let words = self
                .cause
                .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
            let named = words.filter_map(|word| {
                let mut keys = word.trim_end_matches('.').split('.');
                keys.try_fold(node, |node, key| node.entries()?.get(key))
            });
            let named = named.filter(|_| !self.is_missing_key);
            let blamed = named.rev().max_by_key(|node| node.origin.rank());
            self.origin = Some(blamed.unwrap_or(node).origin.clone());
        }
        self
    }

    /// Notes that the fault is in the value of `key`, or of an index such as `[2]`.
    pub(super) fn under(mut self, key: &str) -> Self {
        let is_joined = self.path.is_empty() || self.path.starts_with('[');
        self.path = format!("{key}{}{}", if is_joined { "" } else { "." }, self.path);
        self
    }

    pub(crate) fn into_error(self, root: &Origin) -> ConfigError {
        let Self { cause, path, .. } = &self;
        let last_key = path.rsplit('.').next().unwrap_or(path);
        let text = match cause.strip_prefix(last_key) {
            _ if path.is_empty() && cause.starts_with("must ") => format!("the file {cause}"),
            _ if path.is_empty() => cause.clone(),
            Some(rest) if rest.starts_with(' ') => format!("{path}{rest}"),
            _ if cause.starts_with("must ") => format!("{path} {cause}"),
            _ => format!("{path}: {cause}"),
        };
        ConfigError::new(self.origin.as_ref().unwrap_or(root), text)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

impl ser::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::new(format_args!("must be {expected}, found {found}"))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let nearest = unknown("choice", name, known.iter().copied());
        Self::new(format_args!("{nearest} (of {})", known.join(", ")))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::new(unknown("key", key, known.iter().copied()))
    }

    fn missing_field(key: &'static str) -> Self {
        let mut fault = Self::new(format_args!("`{key}` is not set, and has no default"));
        fault.is_missing_key = true;
        fault
    }
}
