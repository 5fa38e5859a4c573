//! A value, whatever its Rust type.

use crate::origin::Rank;
use crate::{ConfigError, Origin, tree};
use std::fmt::{self, Write};
use std::str::FromStr;

/// A value, whatever its Rust type. It prints as one line of YAML, and parses from YAML.
///
/// ```
/// use nuclear_ros::config::Value;
///
/// let gains: Value = "[1, 0.5, auto]".parse()?;
/// assert_eq!(gains, Value::List(vec![1.into(), 0.5.into(), "auto".into()]));
/// assert_eq!(gains.to_string(), r#"[1, 0.5, "auto"]"#);
/// # Ok::<(), nuclear_ros::config::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `None`, or `()`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// Wide enough for both `i64` and `u64`.
    Integer(i128),
    /// An `f32` or `f64`, even if it was written `1`.
    Float(f64),
    /// Text, or an enum's variant.
    String(String),
    /// A `Vec`, array or tuple.
    List(Vec<Value>),
    /// A struct or a map.
    Map(Vec<(String, Value)>),
}

macro_rules! from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(bool => Bool, i32 => Integer, i64 => Integer, u64 => Integer, f64 => Float);
from!(&str => String, String => String);

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl FromStr for Value {
    type Err = ConfigError;

    fn from_str(yaml: &str) -> Result<Self, ConfigError> {
        let origin = Origin::new(Rank::Override, "the value");
        tree::parse(yaml.as_bytes(), &origin).map(|node| node.value())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) if value.is_nan() => f.write_str(".nan"),
            Self::Float(f64::INFINITY) => f.write_str(".inf"),
            Self::Float(f64::NEG_INFINITY) => f.write_str("-.inf"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::String(text) => quote(text, f),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", separator(index))?;
                }
                f.write_char(']')
            }
            Self::Map(entries) => {
                f.write_char('{')?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{}: {value}", separator(index), Key(key))?;
                }
                f.write_char('}')
            }
        }
    }
}

/// Prints a key, in quotes if it needs them.
pub(crate) struct Key<'a>(pub(crate) &'a str);

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_alphanumeric() || "_.-".contains(c);
        match self.0.starts_with(char::is_alphanumeric) && self.0.chars().all(is_plain) {
            true => f.write_str(self.0),
            false => quote(self.0, f),
        }
    }
}

fn quote(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(f, "\\{character}")?,
            '\n' => f.write_str("\\n")?,
            _ if character.is_control() => write!(f, "\\x{:02x}", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}
