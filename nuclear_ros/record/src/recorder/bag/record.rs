//! The bytes of one record, as <https://mcap.dev/spec> lays them out.

use crate::format::Table;

/// Its opcode and its length.
const HEAD: usize = 9;

/// A record that is being built from its fields, in order.
#[must_use]
pub(super) struct Record(Vec<u8>);

impl Record {
    pub(super) fn new(opcode: u8) -> Self {
        Self(Vec::new()).raw(&[opcode]).u64(0)
    }

    pub(super) fn u16(self, value: u16) -> Self {
        self.raw(&value.to_le_bytes())
    }

    pub(super) fn u32(self, value: u32) -> Self {
        self.raw(&value.to_le_bytes())
    }

    pub(super) fn u64(self, value: u64) -> Self {
        self.raw(&value.to_le_bytes())
    }

    pub(super) fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub(super) fn text(self, text: &str) -> Self {
        self.sized(|record| record.raw(text.as_bytes()))
    }

    /// An array or a map, whose items `add` adds.
    pub(super) fn list<T>(
        self,
        items: impl IntoIterator<Item = T>,
        add: impl FnMut(Self, T) -> Self,
    ) -> Self {
        self.sized(|record| items.into_iter().fold(record, add))
    }

    pub(super) fn table(self, table: &Table) -> Self {
        self.list(table, |record, (key, value)| record.text(key).text(value))
    }

    pub(super) fn bytes(self) -> Vec<u8> {
        self.bytes_before(0)
    }

    /// The start of a record whose last `rest` bytes are written apart, to spare them a copy.
    pub(super) fn bytes_before(mut self, rest: usize) -> Vec<u8> {
        let length = (self.0.len() - HEAD + rest) as u64;
        self.0[1..HEAD].copy_from_slice(&length.to_le_bytes());
        self.0
    }

    /// Puts the length of what `add` adds before it.
    fn sized(self, add: impl FnOnce(Self) -> Self) -> Self {
        let start = self.0.len() + size_of::<u32>();
        let mut record = add(self.u32(0));
        let length = (record.0.len() - start) as u32;
        record.0[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
        record
    }
}
