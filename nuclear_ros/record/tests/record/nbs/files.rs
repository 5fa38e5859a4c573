//! Sound files.

use super::*;
use nuclear_ros::record::nbs::Error;
use proptest::collection::vec;
use proptest::prelude::*;
use std::fs;
use tempfile::tempdir;

#[test]
fn type_hashes_are_those_of_nuclear() {
    assert_eq!(type_hash("message.Ping"), 0x84DC_EAA0_2F58_E18C);
    assert_eq!(type_hash("message.Pong"), 0xBB73_6552_3663_C537);
}

#[test]
fn a_packet_and_its_record_are_laid_out_as_nuclear_lays_them() {
    let folder = tempdir().unwrap();
    let mut ping = packet("message.Ping", 1_000_000, "ping.0");
    (ping.subtype, ping.stamp) = (7, Time::from_nanos(0x0102));
    write(&folder.path().join("a.nbs"), &[ping.clone(), ping]);

    let hash = b"\x8C\xE1\x58\x2F\xA0\xEA\xDC\x84";
    let frame = [
        b"\xE2\x98\xA2\x16\0\0\0\0\xCA\x9A\x3B\0\0\0\0",
        &hash[..],
        b"ping.0",
    ]
    .concat();
    let bytes = fs::read(folder.path().join("a.nbs")).unwrap();
    assert_eq!(bytes, frame.repeat(2));
    let second = b"\x07\0\0\0\x02\x01\0\0\0\0\0\0\x1D\0\0\0\0\0\0\0\x1D\0\0\0";
    let index = gunzip(folder.path().join("a.nbs.idx"));
    assert_eq!(index[32..], [&hash[..], second].concat());
}

/// The fixture is what `Writer` made of these packets in the first release.
#[test]
fn a_recording_of_the_first_release_is_read_with_its_index() {
    let mut packets = pings(3);
    (packets[1].subtype, packets[1].stamp) = (7, Time::from_nanos(5));
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pings.nbs.gz");
    assert_eq!(read([fixture]), packets);
}

#[test]
fn compression_is_told_by_content_and_may_be_in_several_members() {
    let folder = tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a.nbs"), all_framed(&pings(5)));
    fs::write(&path, [gzip(&bytes[..40]), gzip(&bytes[40..])].concat()).unwrap();
    assert_eq!(read([path]), pings(5));
}

#[test]
fn a_name_chooses_compression_for_the_writer() {
    let folder = tempdir().unwrap();
    for name in ["a.nbs.gz", "a.nbz"] {
        write(&folder.path().join(name), &pings(3));
        assert_eq!(gunzip(folder.path().join(name)), all_framed(&pings(3)));
    }
}

#[test]
fn a_payload_may_hold_whole_packets_whatever_its_size() {
    let folder = tempdir().unwrap();
    let nests = [3, 10_000, 2].map(|count| packet("Nest", 1, all_framed(&pings(count))));
    for name in ["a.nbs", "a.nbs.gz"] {
        write(&folder.path().join(name), &nests);
        assert_eq!(read([folder.path().join(name)]), nests);
    }
}

#[test]
fn what_was_flushed_outlives_a_writer_that_never_finishes() {
    let folder = tempdir().unwrap();
    let mut packets = pings(20);
    packets.iter_mut().for_each(|packet| packet.subtype = 2);
    for path in ["a.nbs", "a.nbs.gz"].map(|name| folder.path().join(name)) {
        let mut writer = Writer::create(&path).unwrap();
        packets.iter().for_each(|it| writer.write(it).unwrap());
        writer.flush().unwrap();
        assert_eq!(read([path]), packets);
    }
}

#[test]
fn neither_a_recording_nor_an_index_is_overwritten() {
    for existing in ["a.nbs", "a.nbs.idx"] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(existing), "mine").unwrap();
        let error = Writer::create(folder.path().join("a.nbs")).unwrap_err();
        assert!(
            error
                .to_string()
                .contains(&format!("{existing}: File exists")),
            "{error}"
        );
        assert_eq!(fs::read(folder.path().join(existing)).unwrap(), b"mine");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_packet_that_the_format_cannot_hold_is_refused_and_the_writer_goes_on() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.nbs");
    let mut writer = Writer::create(&path).unwrap();
    for bad in [packet("A", -1, ""), packet("A", 0, vec![0; (64 << 20) + 1])] {
        assert!(matches!(writer.write(&bad), Err(Error::Unwritable { .. })));
    }
    writer.write(&pings(1)[0]).unwrap();
    writer.finish().unwrap();
    assert_eq!(read([path]), pings(1));
}

#[test]
fn an_empty_file_has_no_packets_and_other_things_are_refused_by_name() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.nbs");
    let error = |path: &Path| Reader::open([path]).unwrap_err().to_string();
    assert!(error(&path).contains("a.nbs: No such file"));
    assert!(error(folder.path()).contains("not a regular file"));
    fs::write(&path, "").unwrap();
    assert_eq!(read([&path]), []);
    fs::write(&path, "Danger: ☢ ahead, so keep well clear of it").unwrap();
    assert!(error(&path).ends_with("a.nbs is not an NBS file: no packet was found in it"));
}

fn any_packet() -> impl Strategy<Value = Packet> {
    let piece = prop_oneof![vec(any::<u8>(), 0..40), Just(MARKER.to_vec())];
    let parts = (
        any::<u64>(),
        0..50_i64,
        any::<u32>(),
        0..i64::MAX,
        vec(piece, 0..4),
    );
    parts.prop_map(|(hash, micros, subtype, stamp, pieces)| {
        let mut packet = Packet::new(hash, Time::from_nanos(micros * 1000), pieces.concat());
        (packet.subtype, packet.stamp) = (subtype, Time::from_nanos(stamp));
        packet
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn files_read_back_merged_by_time_and_then_in_the_order_given(
        mut files in vec((vec(any_packet(), 0..12), any::<bool>()), 1..4),
    ) {
        let folder = tempdir().unwrap();
        let mut paths = Vec::new();
        for (number, (packets, is_compressed)) in files.iter_mut().enumerate() {
            packets.sort_by_key(|packet| packet.time);
            let end = if *is_compressed { "nbs.gz" } else { "nbs" };
            paths.push(folder.path().join(format!("{number}.{end}")));
            write(&paths[number], packets);
        }
        let mut expected = Vec::from_iter(files.into_iter().flat_map(|(packets, _)| packets));
        expected.sort_by_key(|packet| packet.time);
        prop_assert_eq!(read(&paths), expected);
    }
}
