//! The messages that are compressed together.

use std::collections::BTreeMap;
use std::io::{self, Write};

use mcap::records::op;
use zstd::bulk::Compressor;

use super::record::Record;
use super::{Output, Span};

const COMPRESSION: &str = "zstd";

/// The chunk that is being filled. Its buffers serve the next one too.
pub(super) struct Chunk {
    records: Vec<u8>,
    span: Span,
    /// The time of each channel's messages, and their place in `records`.
    places: BTreeMap<u16, Vec<(u64, u64)>>,
    compressor: Compressor<'static>,
    compressed: Vec<u8>,
}

impl Chunk {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            records: Vec::new(),
            span: Span::default(),
            places: BTreeMap::new(),
            compressor: Compressor::new(1)?,
            compressed: Vec::new(),
        })
    }

    pub(super) fn len(&self) -> usize {
        self.records.len()
    }

    /// Adds a schema or a channel.
    pub(super) fn define(&mut self, record: &[u8]) {
        self.records.extend(record);
    }

    pub(super) fn add(&mut self, channel: u16, sequence: u32, time: u64, payload: &[u8]) {
        self.span.include(time);
        let place = (time, self.len() as u64);
        self.places.entry(channel).or_default().push(place);
        let head = Record::new(op::MESSAGE).u16(channel).u32(sequence);
        (self.records).extend(head.u64(time).u64(time).bytes_before(payload.len()));
        self.records.extend(payload);
    }

    /// Writes it with its message indexes, and empties it. Returns its record for the summary.
    pub(super) fn write_to(&mut self, output: &mut Output<impl Write>) -> io::Result<Vec<u8>> {
        self.compressed.clear();
        self.compressed.reserve(zstd::compress_bound(self.len()));
        let compressed =
            (self.compressor).compress_to_buffer(&self.records, &mut self.compressed)?;
        let (first, last) = std::mem::take(&mut self.span).ends();
        let (start, size) = (output.offset, self.len() as u64);

        let head = Record::new(op::CHUNK).u64(first).u64(last).u64(size);
        let head = head.u32(crc32fast::hash(&self.records)).text(COMPRESSION);
        output.write_all(&head.u64(compressed as u64).bytes_before(compressed))?;
        output.write_all(&self.compressed)?;
        self.records.clear();

        let (end, mut indexes) = (output.offset, Vec::new());
        for (channel, places) in std::mem::take(&mut self.places) {
            indexes.push((channel, output.offset));
            let index = Record::new(op::MESSAGE_INDEX).u16(channel);
            let index = index.list(places, |it, (time, place)| it.u64(time).u64(place));
            output.write_all(&index.bytes())?;
        }

        let record = Record::new(op::CHUNK_INDEX).u64(first).u64(last);
        let record = record.u64(start).u64(end - start);
        let record = record.list(indexes, |it, (channel, offset)| it.u16(channel).u64(offset));
        let record = record.u64(output.offset - end).text(COMPRESSION);
        Ok(record.u64(compressed as u64).u64(size).bytes())
    }
}
