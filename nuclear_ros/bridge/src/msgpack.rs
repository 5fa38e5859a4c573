//! MessagePack, with the names of fields, for the network and for recordings.
//!
//! A format that describes itself serves every serde type, `flatten` and `untagged` included, and
//! lets programs whose structs differ by an optional field understand each other.

use std::io::Cursor;
use std::panic::catch_unwind;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

/// Decoding recurses, so a peer or a file must not choose how deep.
const MAX_NESTING: usize = 64;

/// Appends a value's bytes to `buffer`, unless [`decode`] would refuse them.
pub fn encode<T: Serialize>(value: &T, buffer: &mut Vec<u8>) -> Result<(), String> {
    let start = buffer.len();
    rmp_serde::encode::write_named(buffer, value).map_err(|error| error.to_string())?;
    check_shape(&buffer[start..])
}

/// Reads one value from all of `bytes`, which may be anything.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    check_shape(bytes)?;
    match catch_unwind(|| rmp_serde::from_slice(bytes)) {
        Ok(decoded) => decoded.map_err(|error| error.to_string()),
        Err(_) => Err("its `Deserialize` panicked".to_owned()),
    }
}

/// Whether the bytes are one value, not nested too deeply. It takes a pass of its own, since the
/// decoder's limit on depth does not count enums.
fn check_shape(bytes: &[u8]) -> Result<(), String> {
    let mut reader = rmp_serde::Deserializer::new(Cursor::new(bytes));
    reader.set_max_depth(MAX_NESTING + 1);
    IgnoredAny::deserialize(&mut reader).map_err(|error| error.to_string())?;
    match bytes.len() as u64 - reader.position() {
        0 => Ok(()),
        extra => Err(format!("{extra} bytes follow the message")),
    }
}
