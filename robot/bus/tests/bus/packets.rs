//! Packets, and finding them in a stream.

use darwin_bus::packet::{Alarms, BROADCAST, Reader, encode, instruction::*};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hex;

type Owned = (u8, u8, Vec<u8>);

fn encoded((id, code, parameters): &Owned) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(&mut bytes, *id, *code, parameters.iter().copied());
    bytes
}

/// The packets in `bytes`, when those arrive `piece` at a time.
fn read(bytes: &[u8], piece: usize, expected: impl Fn(u8, usize) -> bool) -> Vec<Owned> {
    let (mut reader, mut packets) = (Reader::default(), Vec::new());
    for piece in bytes.chunks(piece) {
        reader.push(piece);
        while let Some(packet) = reader.next_packet(&expected) {
            packets.push((packet.id, packet.code, packet.parameters.to_vec()));
        }
    }
    packets
}

#[test]
fn the_manuals_examples_are_written_and_read_byte_for_byte() {
    #[rustfmt::skip]
    let examples = [
        (1, PING, "", "FF FF 01 02 01 FB"),
        (1, 0, "", "FF FF 01 02 00 FC"),
        (1, READ, "2B 01", "FF FF 01 04 02 2B 01 CC"),
        (1, 0, "20", "FF FF 01 03 00 20 DB"),
        (BROADCAST, WRITE, "03 01", "FF FF FE 04 03 03 01 F6"),
        (1, WRITE, "0C 64 AA", "FF FF 01 05 03 0C 64 AA DC"),
        (1, REG_WRITE, "1E F4 01", "FF FF 01 05 04 1E F4 01 E2"),
        (BROADCAST, ACTION, "", "FF FF FE 02 05 FA"),
        (0, RESET, "", "FF FF 00 02 06 F7"),
        (0, 0, "", "FF FF 00 02 00 FD"),
        (BROADCAST, SYNC_WRITE, "1E 04 00 10 00 50 01 01 20 02 60 03", "FF FF FE 0E 83 1E 04 00 10 00 50 01 01 20 02 60 03 67"),
        (BROADCAST, BULK_READ, "00 02 01 1E 02 02 24", "FF FF FE 09 92 00 02 01 1E 02 02 24 1D"),
        (1, 0, "00 80", "FF FF 01 04 00 00 80 7A"),
        (2, 0, "00 80", "FF FF 02 04 00 00 80 79"),
        (1, 0x24, "", "FF FF 01 02 24 D8"),
    ];
    for (id, code, parameters, bytes) in examples {
        let packet = (id, code, hex(parameters));
        assert_eq!(encoded(&packet), hex(bytes));
        assert_eq!(read(&hex(bytes), 1, |_, _| true), [packet]);
    }
}

#[test]
fn alarms_are_named() {
    assert_eq!(Alarms(0x24).to_string(), "overheating, overload");
}

#[test]
fn a_damaged_length_does_not_hold_up_the_packet_behind_it() {
    let bytes = hex("FF FF 01 F3 00 20 DB  FF FF 01 03 00 21 DA");
    assert_eq!(
        read(&bytes, 64, |_, count| count == 1),
        [(1, 0, vec![0x21])]
    );
}

#[test]
fn a_packet_that_begins_inside_a_cut_one_is_found() {
    let bytes = hex("FF FF 01 03  FF FF FF 01 03 00 21 DA");
    assert_eq!(read(&bytes, 1, |_, _| true), [(1, 0, vec![0x21])]);
}

/// Rich in the bytes that headers are made of.
fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![Just(0xFF), 0..12u8, any::<u8>()]
}

fn packet(counts: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = Owned> {
    (0..=BROADCAST, any::<u8>(), vec(byte(), counts))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(730),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn packets_survive_however_they_are_split(packets in vec(packet(0..=253), 0..4), piece in 1..40usize) {
        let bytes: Vec<_> = packets.iter().flat_map(encoded).collect();
        prop_assert_eq!(read(&bytes, piece, |_, _| true), packets);
    }

    #[test]
    fn whatever_is_read_from_noise_stands_in_it_whole(noise in vec(byte(), 0..600), piece in 1..40usize) {
        let packets = read(&noise, piece, |_, _| true);
        prop_assert_eq!(&packets, &read(&noise, 600, |_, _| true));
        for packet in packets.iter().map(encoded) {
            prop_assert!(noise.windows(packet.len()).any(|window| window == packet));
        }
    }

    /// Noise can pass the checksum by chance, and take the start of one packet with it.
    #[test]
    fn after_any_noise_the_reader_is_in_step_by_the_second_packet(
        noise in vec(byte(), 0..60),
        data in vec(vec(0..0xFFu8, 8), 2..6),
        piece in 1..40usize,
    ) {
        let packets: Vec<_> = (1..).zip(data).map(|(id, data)| (id, 0, data)).collect();
        let bytes: Vec<_> = noise.into_iter().chain(packets.iter().flat_map(encoded)).collect();
        prop_assert!(read(&bytes, piece, |_, count| count == 8).ends_with(&packets[1..]));
    }

    #[test]
    fn a_packet_with_one_wrong_byte_is_never_read(packet in packet(8..=8), at in 0..14usize, flip in 1..=255u8) {
        let mut bytes = encoded(&packet);
        bytes[at] ^= flip;
        prop_assert_eq!(read(&bytes, 14, |_, count| count == 8), []);
    }
}
