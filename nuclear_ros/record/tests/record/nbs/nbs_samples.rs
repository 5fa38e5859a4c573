//! The sample files of Fastcode/nbsdecoder.js, which NUClear's authors wrote.

use super::*;
use nuclear_ros::record::nbs::rebuild_index;
use std::fs;
use std::path::PathBuf;
use tempfile::tempdir;

fn samples() -> [PathBuf; 3] {
    let data = std::env::var_os("NUCLEAR_ROS_TEST_DATA").expect("NUCLEAR_ROS_TEST_DATA is not set");
    let folder = Path::new(&data).join("nbs-samples");
    ["600-900", "000-300", "300-600"].map(|part| folder.join(format!("sample-{part}.nbs")))
}

#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn they_merge_into_one_packet_a_second_with_their_types_and_subtypes() {
    let (packets, warnings) = crate::logs::logged(|| read(samples()));
    assert_eq!((packets.len(), warnings), (900, vec![]));
    for (packet, second) in packets.iter().zip(1000..) {
        assert_eq!(packet.time.as_nanos(), second * 1_000_000_000);
        let name = format!(
            "message.P{}",
            str::from_utf8(&packet.payload[1..4]).unwrap()
        );
        assert_eq!(packet.type_hash, type_hash(&name));
        assert_eq!([100, 200].contains(&packet.subtype), name == "message.Pang");
    }
}

#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn they_are_written_again_and_indexed_again_byte_for_byte() {
    for sample in samples() {
        let (folder, packets) = (tempdir().unwrap(), read([&sample]));
        let [copy, index] = ["a.nbs", "a.nbs.idx"].map(|name| folder.path().join(name));
        let records = gunzip(sample.with_added_extension("idx"));
        write(&copy, &packets);
        assert_eq!(fs::read(&copy).unwrap(), fs::read(&sample).unwrap());
        assert_eq!(gunzip(&index), records);

        fs::remove_file(&index).unwrap();
        let mut subtypes = packets.iter().map(|packet| packet.subtype);
        rebuild_index(&copy, |packet| packet.subtype = subtypes.next().unwrap()).unwrap();
        assert_eq!(gunzip(&index), records);
    }
}
