//! The writing side: always little endian, with zeros as padding.

use super::{Bounds, Cdr, CdrErrorKind, Result};

/// Appends values to a payload.
pub struct Encoder<'a> {
    buffer: &'a mut Vec<u8>,
    /// The end of the header, from which alignment counts.
    origin: usize,
}

impl<'a> Encoder<'a> {
    /// Appends the header to `buffer`.
    #[inline]
    pub(crate) fn new(buffer: &'a mut Vec<u8>) -> Self {
        buffer.extend_from_slice(&[0, 1, 0, 0]);
        Self {
            origin: buffer.len(),
            buffer,
        }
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
        let aligned = self.origin + (self.buffer.len() - self.origin).next_multiple_of(alignment);
        if aligned > self.buffer.len() {
            self.buffer.resize(aligned, 0);
        }
    }

    #[inline]
    pub(super) fn put(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }
}
