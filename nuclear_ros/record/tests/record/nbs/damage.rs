//! Files that were cut short, overwritten or padded.

use super::*;
use crate::logs::logged;
use proptest::collection::vec;
use proptest::prelude::*;
use std::fs;
use tempfile::tempdir;

/// The packets in `bytes`, how much was skipped, and the warnings.
fn salvage(bytes: &[u8]) -> (Vec<Packet>, u64, Vec<String>) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.nbs");
    fs::write(&path, bytes).unwrap();
    let ((packets, skipped), warnings) = logged(|| {
        let mut reader = Reader::open([&path]).unwrap();
        let packets = reader.by_ref().map(Result::unwrap).collect();
        (packets, reader.skipped_bytes())
    });
    let prefix = format!("{}: ", path.display());
    let after_path = |line: &String| line.strip_prefix(&prefix).unwrap().to_owned();
    (packets, skipped, warnings.iter().map(after_path).collect())
}

#[test]
fn junk_is_skipped_with_a_warning_that_says_where_and_how_much() {
    let packets = pings(3);
    let [first, second, third] = [0, 1, 2].map(|at| framed(&packets[at]));
    let bytes = [
        &b"junk"[..],
        &first,
        &second,
        &[0; 100_000],
        &third,
        b"\xE2!",
    ]
    .concat();
    let (found, skipped, warnings) = salvage(&bytes);
    assert_eq!((found, skipped), (packets, 100_006));
    let expected = [
        "skipped 4 damaged bytes at byte 0",
        "skipped 100000 damaged bytes at byte 62",
        "skipped 2 damaged bytes at byte 100091",
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn a_file_cut_anywhere_gives_its_whole_packets() {
    let bytes = all_framed(&pings(3));
    for length in 0..bytes.len() {
        let (found, skipped, warnings) = salvage(&bytes[..length]);
        assert_eq!(
            (found, skipped),
            (pings(length as i64 / 29), length as u64 % 29)
        );
        assert_eq!(warnings.len(), usize::from(skipped > 0));
    }
}

#[test]
fn a_packet_cut_short_does_not_take_the_next_one_with_it() {
    let packets = pings(3);
    for kept in 1..29 {
        let mut bytes = all_framed(&packets);
        bytes.drain(29 + kept..58);
        let (found, skipped, _) = salvage(&bytes);
        assert_eq!(found, [packets[0].clone(), packets[2].clone()], "{kept}");
        assert_eq!(skipped, kept as u64);
    }
}

#[test]
fn a_lying_length_costs_only_its_own_packet() {
    let packets = pings(5000);
    for lie in [0, 15, 100, 100_001, 1 << 25, u32::MAX] {
        let mut bytes = all_framed(&packets);
        bytes[3..7].copy_from_slice(&lie.to_le_bytes());
        for bytes in [gzip(&bytes), bytes] {
            let (found, skipped, _) = salvage(&bytes);
            assert!(found == packets[1..] && skipped == 29, "{lie}");
        }
    }
}

/// Searching each claimed length anew would read 40 GB.
#[test]
fn a_file_of_nothing_but_lying_headers_is_passed_once() {
    let header = &framed(&packet("A", 0, vec![0; 1_000_001]))[..23];
    let bytes = header.repeat(80_000);
    for bytes in [gzip(&bytes), bytes] {
        let (found, skipped, _) = salvage(&bytes);
        assert_eq!((found.len(), skipped), (0, 23 * 80_000));
    }
}

#[test]
fn damage_in_many_places_is_logged_ten_times_and_then_summed_up() {
    let packets = pings(500);
    let padded = packets
        .iter()
        .flat_map(|it| [framed(it), vec![0; 2]].concat());
    let (found, _, warnings) = salvage(&Vec::from_iter(padded));
    assert_eq!((found, warnings.len()), (packets, 11));
    assert_eq!(
        warnings[10],
        "skipped 1000 damaged bytes in all, in 500 places"
    );
}

#[test]
fn a_gzip_stream_that_breaks_gives_what_came_before() {
    let packets = pings(2000);
    let whole = gzip(&all_framed(&packets));
    let (found, _, warnings) = salvage(&whole[..whole.len() / 2]);
    assert!(
        found.len() > 500 && packets.starts_with(&found),
        "{}",
        found.len()
    );
    assert!(
        warnings
            .last()
            .unwrap()
            .starts_with("its gzip stream breaks at byte")
    );

    let (found, skipped, warnings) = salvage(&[whole, vec![0; 5000]].concat());
    assert_eq!(found, packets);
    assert!((4990..=5000).contains(&skipped), "{skipped}");
    assert!(warnings[0].contains("at byte 58000"), "{warnings:?}");
}

fn junk() -> impl Strategy<Value = Vec<u8>> {
    let marker = (1..=3_usize).prop_map(|length| MARKER[..length].to_vec());
    let piece = prop_oneof![vec(any::<u8>(), 0..30), marker];
    vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn junk_between_packets_loses_none(parts in vec((junk(), junk()), 1..20)) {
        let (mut bytes, mut packets) = (Vec::new(), Vec::new());
        for (payload, junk) in parts {
            packets.push(packet("A", 1_700_000_000_000, payload));
            bytes.extend([framed(packets.last().unwrap()), junk].concat());
        }
        prop_assert_eq!(salvage(&bytes).0, packets);
    }

    #[test]
    fn every_byte_of_a_mangled_file_is_in_a_packet_or_counted(
        edits in vec((3..580_usize, 0..40_usize, junk()), 1..5),
    ) {
        let mut bytes = all_framed(&pings(40));
        for (at, removed, junk) in edits {
            bytes.splice(at..at + removed, junk);
        }
        let (found, skipped, _) = salvage(&bytes);
        prop_assert_eq!(all_framed(&found).len() + skipped as usize, bytes.len());
        prop_assert_eq!(found.last().cloned(), pings(40).pop());
    }
}
