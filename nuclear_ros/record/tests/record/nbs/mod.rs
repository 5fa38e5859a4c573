//! NUClear's recordings.

mod damage;
mod files;
mod index;
mod nbs_samples;
mod plant;

use flate2::Compression;
use flate2::write::GzEncoder;
use nuclear_ros::Time;
use nuclear_ros::record::nbs::{Packet, Reader, Writer, type_hash};
use std::io::Write;
use std::path::Path;

const MARKER: [u8; 3] = [0xE2, 0x98, 0xA2];

pub(crate) fn packet(name: &str, millis: i64, payload: impl Into<Vec<u8>>) -> Packet {
    let time = Time::from_nanos(millis * 1_000_000);
    Packet::new(type_hash(name), time, payload)
}

/// Packets of 29 bytes, a millisecond apart.
fn pings(count: i64) -> Vec<Packet> {
    let ping = |number| packet("message.Ping", number, format!("ping.{}", number % 10));
    (0..count).map(ping).collect()
}

/// A packet's bytes, made without the writer.
fn framed(packet: &Packet) -> Vec<u8> {
    let length = (packet.payload.len() as u32 + 16).to_le_bytes();
    let micros = (packet.time.as_nanos() / 1000).to_le_bytes();
    let hash = packet.type_hash.to_le_bytes();
    [&MARKER[..], &length, &micros, &hash, &packet.payload].concat()
}

fn all_framed(packets: &[Packet]) -> Vec<u8> {
    packets.iter().flat_map(framed).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gunzip(path: impl AsRef<Path>) -> Vec<u8> {
    let mut decoder = flate2::write::MultiGzDecoder::new(Vec::new());
    decoder.write_all(&std::fs::read(path).unwrap()).unwrap();
    decoder.finish().unwrap()
}

pub(crate) fn write(path: &Path, packets: &[Packet]) {
    let mut writer = Writer::create(path).unwrap();
    packets.iter().for_each(|it| writer.write(it).unwrap());
    writer.finish().unwrap();
}

fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<Packet> {
    Reader::open(paths).unwrap().map(Result::unwrap).collect()
}

fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
