//! Lets a message that holds a `Time` or a `Source` derive serde's traits.

use crate::{Source, Time};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// As nanoseconds.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_nanos().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        i64::deserialize(deserializer).map(Self::from_nanos)
    }
}

/// As its optional name.
impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}

/// A name is never freed, so a process reads at most 1,024 different ones, of up to 256 bytes.
impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Option::<String>::deserialize(deserializer)?;
        let source = name.map_or(Ok(Self::NONE), |name| intern(name).map(Self::new));
        source.map_err(serde::de::Error::custom)
    }
}

fn intern(name: String) -> Result<&'static str, &'static str> {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    match names.get(name.as_str()) {
        Some(known) => Ok(known),
        None if name.len() > 256 => Err("a source's name is longer than 256 bytes"),
        None if names.len() >= 1024 => Err("more than 1,024 sources have been read"),
        None => {
            let name: &str = name.leak();
            names.insert(name);
            Ok(name)
        }
    }
}
