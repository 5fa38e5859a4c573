//! Sequences, which have a count before their elements, and arrays, which do not.

use super::{Bounds, Cdr, Decoder, Encoder, Result, check_bound};
use crate::long_array;

impl<T: Cdr> Cdr for Vec<T> {
    const MIN_BYTES: usize = 4;

    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
        encoder.length(self.len())?;
        T::write_slice(self, encoder)
    }

    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
        let count = decoder.length::<T>()?;
        T::read_vec(decoder, count)
    }

    fn check_bounds(&self, bounds: Bounds) -> Result<()> {
        check_bound(self.len(), bounds.elements)?;
        check_elements(self, bounds)
    }
}

impl<T: Cdr, const N: usize> Cdr for [T; N] {
    const MIN_BYTES: usize = N * T::MIN_BYTES;

    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
        T::write_slice(self, encoder)
    }

    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
        T::read_array(decoder)
    }

    fn check_bounds(&self, bounds: Bounds) -> Result<()> {
        check_elements(self, bounds)
    }
}

impl<T: Cdr, const N: usize> Cdr for Box<[T; N]> {
    const MIN_BYTES: usize = N * T::MIN_BYTES;

    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
        T::write_slice(self.as_slice(), encoder)
    }

    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
        decoder.require(Self::MIN_BYTES)?;
        T::read_vec(decoder, N).map(long_array::boxed)
    }

    fn check_bounds(&self, bounds: Bounds) -> Result<()> {
        check_elements(self.as_slice(), bounds)
    }
}

fn check_elements<T: Cdr>(elements: &[T], bounds: Bounds) -> Result<()> {
    if bounds.string.is_some() {
        for (index, element) in elements.iter().enumerate() {
            element
                .check_bounds(bounds)
                .map_err(|error| error.at_index(index))?;
        }
    }
    Ok(())
}
