//! MCAP's records, as <https://mcap.dev/spec> lays them out.
//!
//! The `mcap` crate's reader reserves whatever size a string or a chunk claims. Here memory grows
//! only with the bytes that are really there.

use std::borrow::Cow;
use std::io::Read;

use crate::format::Table;

/// The most that a chunk, or a message outside any, may hold.
pub(super) const MAX_BLOCK_BYTES: u64 = 256 << 20;

/// What is wrong with a record.
pub(super) type Fault = Cow<'static, str>;

/// The bytes that are left to read.
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl<'a> Fields<'a> {
    pub(super) fn u16(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn u64(&mut self) -> Result<u64, Fault> {
        self.array().map(u64::from_le_bytes)
    }

    pub(super) fn string(&mut self) -> Result<String, Fault> {
        let length = self.u32()?;
        let text = str::from_utf8(self.bytes(length.into())?);
        Ok(text.or(Err("a string is not UTF-8"))?.to_owned())
    }

    pub(super) fn table(&mut self) -> Result<Table, Fault> {
        let length = self.u32()?;
        let (mut pairs, mut table) = (Fields(self.bytes(length.into())?), Table::new());
        while !pairs.0.is_empty() {
            table.insert(pairs.string()?, pairs.string()?);
        }
        Ok(table)
    }

    /// The next record's opcode and contents.
    pub(super) fn record(&mut self) -> Result<(u8, Self), Fault> {
        let ([opcode], length) = (self.array()?, self.u64()?);
        Ok((opcode, Self(self.bytes(length)?)))
    }

    /// The records in a chunk, checked against its size and its CRC.
    pub(super) fn chunk(&mut self) -> Result<Cow<'a, [u8]>, Fault> {
        let (_times, size, crc) = (self.array::<16>()?, self.u64()?, self.u32()?);
        let (compression, length) = (self.string()?, self.u64()?);
        let stored = self.bytes(length)?;
        if size > MAX_BLOCK_BYTES {
            return Err(too_large(size));
        }
        let records = match &*compression {
            "" => Cow::Borrowed(stored),
            "zstd" => expand(zstd::Decoder::with_buffer(stored), size)?,
            "lz4" => expand(lz4::Decoder::new(stored), size)?,
            other => Err(format!("a chunk has the unknown compression {other:.40?}"))?,
        };
        if records.len() as u64 != size {
            Err(format!(
                "a chunk does not hold the {size} bytes that it claims"
            ))?;
        }
        if crc != 0 && crc != crc32fast::hash(&records) {
            Err("a chunk does not match its checksum")?;
        }
        Ok(records)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        Ok(self.bytes(N as u64)?.try_into().expect("it has N bytes"))
    }

    fn bytes(&mut self, length: u64) -> Result<&'a [u8], Fault> {
        let length = length.try_into().unwrap_or(usize::MAX);
        let bytes = self.0.split_off(..length);
        bytes.ok_or("a length goes past the end of its record".into())
    }
}

pub(super) fn too_large(bytes: u64) -> Fault {
    format!("a record claims {bytes} bytes, and the limit is 256 MiB").into()
}

fn expand(decoder: std::io::Result<impl Read>, size: u64) -> Result<Cow<'static, [u8]>, Fault> {
    let mut records = Vec::new();
    let read = decoder.and_then(|decoder| decoder.take(size + 1).read_to_end(&mut records));
    read.map_err(|error| format!("a chunk cannot be decompressed ({error})"))?;
    Ok(records.into())
}
