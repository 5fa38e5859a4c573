//! CDR, version 1, as ROS 2 puts it on the wire.
//!
//! A four-byte header gives the byte order. After it, each number is aligned to its own size,
//! counting from the end of the header, and nothing else is padded.

mod collections;
mod decoder;
mod encoder;
mod error;
mod primitives;
mod strings;

use std::array;

pub use decoder::Decoder;
pub use encoder::Encoder;
pub use error::{CdrError, CdrErrorKind};

/// The result of encoding or decoding.
pub type Result<T> = std::result::Result<T, CdrError>;

/// A value with a CDR form: a message, or the type of a field.
///
/// The methods for many values at once let numbers move as a block.
pub trait Cdr: Sized {
    /// The size on the wire with no padding and every string and sequence empty. Never 0.
    const MIN_BYTES: usize;

    /// Appends the value.
    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()>;

    /// Reads the next value.
    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self>;

    /// Checks the value against the bounds of its field.
    fn check_bounds(&self, _: Bounds) -> Result<()> {
        Ok(())
    }

    /// Appends the values, with no count before them.
    fn write_slice(values: &[Self], encoder: &mut Encoder<'_>) -> Result<()> {
        for (index, value) in values.iter().enumerate() {
            value
                .write_cdr(encoder)
                .map_err(|error| error.at_index(index))?;
        }
        Ok(())
    }

    /// Reads `count` values. The caller has checked that the payload can hold them.
    fn read_vec(decoder: &mut Decoder<'_>, count: usize) -> Result<Vec<Self>> {
        let mut values = Vec::with_capacity(count);
        for index in 0..count {
            values.push(Self::read_cdr(decoder).map_err(|error| error.at_index(index))?);
        }
        Ok(values)
    }

    /// Reads `N` values.
    fn read_array<const N: usize>(decoder: &mut Decoder<'_>) -> Result<[Self; N]> {
        let mut values = array::from_fn(|_| None);
        for (index, slot) in values.iter_mut().enumerate() {
            *slot = Some(Self::read_cdr(decoder).map_err(|error| error.at_index(index))?);
        }
        Ok(values.map(|slot| slot.expect("the loop filled every slot")))
    }
}

/// The bounds of a field such as `string<=8[<=3]`.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The most elements in the sequence.
    pub elements: Option<u32>,
    /// The most bytes in each string, or UTF-16 units in each wide string.
    pub string: Option<u32>,
}

fn check_bound(length: usize, bound: Option<u32>) -> Result<()> {
    match bound {
        Some(bound) if length > bound as usize => {
            Err(CdrErrorKind::AboveBound { length, bound }.into())
        }
        _ => Ok(()),
    }
}

/// Adds up the sizes of a message's fields. A long chain of `+` would overflow rustc's stack.
pub const fn sum(mut sizes: &[usize]) -> usize {
    let mut total = 0;
    while let [size, rest @ ..] = sizes {
        total += *size;
        sizes = rest;
    }
    total
}
