//! Checks of one number, for `#[serde(deserialize_with = "config::positive")]`.

use serde::de::{Deserialize, Deserializer, Error};
use std::fmt::Debug;

/// For `deserialize_with`: refuses a number that is not above zero.
pub fn positive<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + PartialOrd + Default + Debug,
{
    require(deserializer, "be positive", |value| *value > T::default())
}

/// For `deserialize_with`: refuses a number that is not zero or more.
pub fn non_negative<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + PartialOrd + Default + Debug,
{
    require(deserializer, "be zero or more", |value| {
        *value >= T::default()
    })
}

/// For `deserialize_with`: refuses a number that is not from 0 to 1.
pub fn fraction<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + PartialOrd + From<u8> + Debug,
{
    let range = T::from(0)..=T::from(1);
    require(deserializer, "be from 0 to 1", |value| {
        range.contains(value)
    })
}

fn require<'de, D: Deserializer<'de>, T: Deserialize<'de> + Debug>(
    deserializer: D,
    rule: &str,
    holds: impl FnOnce(&T) -> bool,
) -> Result<T, D::Error> {
    match T::deserialize(deserializer)? {
        value if holds(&value) => Ok(value),
        value => Err(Error::custom(format_args!("must {rule}, found {value:?}"))),
    }
}
