//! ROS's `wstring`.

use std::fmt;
use std::ops::Deref;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The text of a `wstring` field: an ordinary string here, and UTF-16 on the wire.
///
/// ```
/// # use nuclear_ros_interfaces::WString;
/// let greeting = WString::from("ハロー");
/// assert_eq!(greeting.chars().count(), 3);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WString(pub String);

impl WString {
    /// The UTF-16 units, each widened to the four bytes that it takes on the wire.
    pub(crate) fn units(&self) -> impl Iterator<Item = u32> {
        self.encode_utf16().map(u32::from)
    }

    /// `None` unless `units` are valid UTF-16.
    pub(crate) fn from_units(units: &[u32]) -> Option<Self> {
        if units.iter().any(|&unit| unit > u16::MAX.into()) {
            return None;
        }
        let mut text = String::with_capacity(3 * units.len());
        for character in char::decode_utf16(units.iter().map(|&unit| unit as u16)) {
            text.push(character.ok()?);
        }
        Some(Self(text))
    }
}

impl Deref for WString {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for WString {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<String> for WString {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Display for WString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A string in formats that people read. Binary formats get the units, as CDR has them.
impl Serialize for WString {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            self.units().collect::<Vec<_>>().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for WString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer).map(Self)
        } else {
            Self::from_units(&Vec::deserialize(deserializer)?)
                .ok_or_else(|| D::Error::custom("invalid UTF-16"))
        }
    }
}
