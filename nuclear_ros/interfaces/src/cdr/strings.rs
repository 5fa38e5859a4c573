//! Strings: UTF-8 with a final NUL that the length counts, or UTF-16 units with none.

use super::{Bounds, Cdr, CdrErrorKind, Decoder, Encoder, Result, check_bound};
use crate::WString;

impl Cdr for String {
    // Some writers give an empty string the length 0 and no NUL.
    const MIN_BYTES: usize = 4;

    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
        refuse_nul(self)?;
        encoder.length(self.len() + 1)?;
        encoder.put(self.as_bytes());
        encoder.put(&[0]);
        Ok(())
    }

    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
        let length = decoder.length::<u8>()?;
        match decoder.take::<1>(length)?.as_flattened() {
            [] => Ok(Self::new()),
            [text @ .., 0] => Ok(str::from_utf8(text)
                .map_err(|_| CdrErrorKind::InvalidText)?
                .to_owned()),
            _ => Err(CdrErrorKind::Unterminated.into()),
        }
    }

    fn check_bounds(&self, bounds: Bounds) -> Result<()> {
        check_bound(self.len(), bounds.string)
    }
}

impl Cdr for WString {
    const MIN_BYTES: usize = 4;

    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
        refuse_nul(self)?;
        encoder.length(self.units().count())?;
        self.units().try_for_each(|unit| unit.write_cdr(encoder))
    }

    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
        Ok(Self::from_units(&Vec::read_cdr(decoder)?).ok_or(CdrErrorKind::InvalidText)?)
    }

    fn check_bounds(&self, bounds: Bounds) -> Result<()> {
        check_bound(self.units().count(), bounds.string)
    }
}

fn refuse_nul(text: &str) -> Result<()> {
    if text.as_bytes().contains(&0) {
        Err(CdrErrorKind::InteriorNul.into())
    } else {
        Ok(())
    }
}
