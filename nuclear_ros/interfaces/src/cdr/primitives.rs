//! Numbers, whose arrays move as blocks, and `bool`.

use super::{Cdr, CdrErrorKind, Decoder, Encoder, Result};

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Cdr for $number {
            const MIN_BYTES: usize = size_of::<Self>();

            #[inline]
            fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
                encoder.align(size_of::<Self>());
                encoder.put(&self.to_le_bytes());
                Ok(())
            }

            #[inline]
            fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
                Self::read_array(decoder).map(|[value]| value)
            }

            #[inline]
            fn write_slice(values: &[Self], encoder: &mut Encoder<'_>) -> Result<()> {
                if cfg!(target_endian = "big") || values.is_empty() {
                    return values.iter().try_for_each(|value| value.write_cdr(encoder));
                }
                encoder.align(size_of::<Self>());
                encoder.put(bytemuck::cast_slice(values));
                Ok(())
            }

            fn read_vec(decoder: &mut Decoder<'_>, count: usize) -> Result<Vec<Self>> {
                let chunks = decoder.take(count)?;
                if decoder.is_big_endian() {
                    return Ok(chunks.iter().map(|&chunk| Self::from_be_bytes(chunk)).collect());
                }
                // The cast needs the payload to be aligned in memory, as bytes always are.
                // It keeps images fast in a build that does not optimise the loop.
                Ok(match bytemuck::try_cast_slice(chunks.as_flattened()) {
                    Ok(values) if cfg!(target_endian = "little") => values.to_vec(),
                    _ => chunks.iter().map(|&chunk| Self::from_le_bytes(chunk)).collect(),
                })
            }

            #[inline]
            fn read_array<const N: usize>(decoder: &mut Decoder<'_>) -> Result<[Self; N]> {
                let chunks = decoder.take::<{ size_of::<$number>() }>(N)?;
                let values: [Self; N] = bytemuck::pod_read_unaligned(chunks.as_flattened());
                if decoder.is_big_endian() == cfg!(target_endian = "big") {
                    return Ok(values);
                }
                Ok(values.map(|value| Self::from_be_bytes(value.to_le_bytes())))
            }
        }
    )*};
}

numbers!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

impl Cdr for bool {
    const MIN_BYTES: usize = 1;

    #[inline]
    fn write_cdr(&self, encoder: &mut Encoder<'_>) -> Result<()> {
        u8::from(*self).write_cdr(encoder)
    }

    #[inline]
    fn read_cdr(decoder: &mut Decoder<'_>) -> Result<Self> {
        match u8::read_cdr(decoder)? {
            0 => Ok(false),
            1 => Ok(true),
            other => Err(CdrErrorKind::InvalidBool(other).into()),
        }
    }
}
