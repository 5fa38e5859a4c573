//! The writing side: always little endian, with zeros as padding.

use super::{Bounds, Cdr, CdrErrorKind, HEADER_BYTES, Result};

/// Appends values to a payload.
pub struct Encoder<'a> {
    payload: &'a mut Vec<u8>,
}

impl<'a> Encoder<'a> {
    /// Empties `payload` and writes the header.
    #[inline]
    pub(crate) fn new(payload: &'a mut Vec<u8>) -> Self {
        payload.clear();
        payload.extend_from_slice(&[0, 1, 0, 0]);
        Self { payload }
    }

    /// Appends a field.
    #[inline]
    pub fn field<T: Cdr>(&mut self, name: &str, value: &T) -> Result<()> {
        value.write_cdr(self).map_err(|error| error.in_field(name))
    }

    /// Appends a field that has a bound.
    pub fn bounded_field<T: Cdr>(&mut self, name: &str, value: &T, bounds: Bounds) -> Result<()> {
        value
            .check_bounds(bounds)
            .map_err(|error| error.in_field(name))?;
        self.field(name, value)
    }

    /// Appends the length of a string or sequence.
    #[inline]
    pub(super) fn length(&mut self, length: usize) -> Result<()> {
        let length = u32::try_from(length).map_err(|_| CdrErrorKind::AboveBound {
            length,
            bound: u32::MAX,
        })?;
        length.write_cdr(self)
    }

    #[inline]
    pub(super) fn align(&mut self, alignment: usize) {
        let aligned =
            HEADER_BYTES + (self.payload.len() - HEADER_BYTES).next_multiple_of(alignment);
        if aligned > self.payload.len() {
            self.payload.resize(aligned, 0);
        }
    }

    #[inline]
    pub(super) fn put(&mut self, bytes: &[u8]) {
        self.payload.extend_from_slice(bytes);
    }
}
