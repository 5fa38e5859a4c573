//! The reading side, which trusts nothing in the payload.

use super::{Bounds, Cdr, CdrErrorKind, Result};

const HEADER_BYTES: usize = 4;

/// Reads values from a payload.
pub struct Decoder<'a> {
    rest: &'a [u8],
    body_bytes: usize,
    /// The bytes that no length has yet accounted for.
    ///
    /// In an honest payload, the `MIN_BYTES` of the message and of the elements of all its
    /// strings and sequences are distinct bytes. Holding lengths to that one budget stops each
    /// level of nested sequences from claiming the rest of the payload anew. No type is over
    /// eight times larger in memory than its `MIN_BYTES`, which bounds what is allocated.
    unclaimed: usize,
    big_endian: bool,
}

impl<'a> Decoder<'a> {
    /// Reads the header of a message of at least `min_bytes`.
    #[inline]
    pub(crate) fn new(payload: &'a [u8], min_bytes: usize) -> Result<Self> {
        let (header, body) = payload
            .split_first_chunk::<HEADER_BYTES>()
            .ok_or(CdrErrorKind::Truncated)?;
        // The other two bytes are options, where DDS may note how much padding it added.
        let big_endian = match [header[0], header[1]] {
            [0, 0] => true,
            [0, 1] => false,
            other => return Err(CdrErrorKind::UnknownEncoding(other).into()),
        };
        Ok(Self {
            rest: body,
            body_bytes: body.len(),
            unclaimed: body.len().saturating_sub(min_bytes),
            big_endian,
        })
    }

    /// Reads a field.
    #[inline]
    pub fn field<T: Cdr>(&mut self, name: &str) -> Result<T> {
        T::read_cdr(self).map_err(|error| error.in_field(name))
    }

    /// Reads a field that has a bound.
    pub fn bounded_field<T: Cdr>(&mut self, name: &str, bounds: Bounds) -> Result<T> {
        let value: T = self.field(name)?;
        value
            .check_bounds(bounds)
            .map_err(|error| error.in_field(name))?;
        Ok(value)
    }

    /// Reads the length of a string or sequence of `T`, if the payload can hold that many.
    #[inline]
    pub(super) fn length<T: Cdr>(&mut self) -> Result<usize> {
        let claimed = u32::read_cdr(self)?;
        let bytes = (claimed as usize).saturating_mul(T::MIN_BYTES);
        if bytes > self.unclaimed.min(self.rest.len()) {
            return Err(CdrErrorKind::ImpossibleLength(claimed).into());
        }
        self.unclaimed -= bytes;
        Ok(claimed as usize)
    }

    /// Fails unless `bytes` more are left.
    pub(super) fn require(&self, bytes: usize) -> Result<()> {
        if bytes <= self.rest.len() {
            Ok(())
        } else {
            Err(CdrErrorKind::Truncated.into())
        }
    }

    /// Takes `count` values of `N` bytes each. No padding comes before none.
    #[inline]
    pub(super) fn take<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]]> {
        if count == 0 {
            return Ok(&[]);
        }
        let position = self.body_bytes - self.rest.len();
        let padding = position.wrapping_neg() % N;
        let (taken, rest) = self
            .rest
            .get(padding..)
            .and_then(|aligned| aligned.split_at_checked(count.saturating_mul(N)))
            .ok_or(CdrErrorKind::Truncated)?;
        self.rest = rest;
        Ok(taken.as_chunks().0)
    }

    #[inline]
    pub(super) fn is_big_endian(&self) -> bool {
        self.big_endian
    }
}
