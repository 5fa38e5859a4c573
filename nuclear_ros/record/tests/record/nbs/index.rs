//! The `.idx` file.

use super::*;
use crate::logs::logged;
use flate2::{Compression, write::GzEncoder};
use nuclear_ros::record::nbs::rebuild_index;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use tempfile::{TempDir, tempdir};

struct Recording {
    _folder: TempDir,
    path: PathBuf,
    index: PathBuf,
    packets: Vec<Packet>,
}

/// Six packets, with the subtypes 1 to 6.
fn recording() -> Recording {
    let folder = tempdir().unwrap();
    let mut packets = pings(6);
    (packets.iter_mut().zip(1..)).for_each(|(packet, subtype)| packet.subtype = subtype);
    let [path, index] = ["a.nbs", "a.nbs.idx"].map(|name| folder.path().join(name));
    write(&path, &packets);
    Recording {
        _folder: folder,
        path,
        index,
        packets,
    }
}

fn subtypes(path: &Path) -> Vec<u32> {
    read([path]).iter().map(|packet| packet.subtype).collect()
}

#[test]
fn a_recording_is_read_without_its_index_and_none_is_written() {
    let it = recording();
    fs::remove_file(&it.index).unwrap();
    assert_eq!(logged(|| read([&it.path])), (pings(6), vec![]));
    assert!(!it.index.exists());
}

#[test]
fn a_missing_index_is_rebuilt_as_the_writer_wrote_it() {
    let it = recording();
    let written = gunzip(&it.index);
    fs::remove_file(&it.index).unwrap();
    let describe = |packet: &mut Packet| packet.subtype = u32::from(packet.payload[5] - b'0') + 1;
    assert!(rebuild_index(&it.path, describe).unwrap());
    assert_eq!(gunzip(&it.index), written);
    assert_eq!(fs::read_dir(it.path.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn a_sound_index_is_left_alone_however_it_is_compressed() {
    let it = recording();
    let records = gunzip(&it.index);
    for form in [records.chunks(32).flat_map(gzip).collect(), records] {
        fs::write(&it.index, &form).unwrap();
        assert_eq!(logged(|| read([&it.path])), (it.packets.clone(), vec![]));
        assert!(!rebuild_index(&it.path, |_| ()).unwrap());
        assert_eq!(fs::read(&it.index).unwrap(), form);
    }
}

#[test]
fn an_index_that_lags_is_warned_of_and_rebuilt_with_what_it_knew() {
    let it = recording();
    let lagging = gzip(&gunzip(&it.index)[..4 * 32 + 5]);
    fs::write(&it.index, &lagging).unwrap();
    let (found, warnings) = logged(|| subtypes(&it.path));
    assert_eq!((found, warnings.len()), (vec![1, 2, 3, 4, 0, 0], 1));
    assert!(warnings[0].contains("a.nbs: its index is stale"));

    assert!(rebuild_index(&it.path, |packet| packet.subtype = 9).unwrap());
    assert_eq!(
        logged(|| subtypes(&it.path)),
        (vec![1, 2, 3, 4, 9, 9], vec![])
    );
    assert_eq!(
        fs::read(it.index.with_added_extension("old")).unwrap(),
        lagging
    );
}

#[test]
fn a_record_with_a_damaged_offset_hides_no_other() {
    let it = recording();
    let mut records = gunzip(&it.index);
    records[32 + 24] = 1;
    let mut index = GzEncoder::new(fs::File::create(&it.index).unwrap(), Compression::fast());
    index.write_all(&records).unwrap();
    index.finish().unwrap();
    assert_eq!(subtypes(&it.path), [1, 0, 3, 4, 5, 6]);
}

#[test]
fn records_of_lost_packets_are_dropped_in_a_rebuild() {
    let it = recording();
    let mut bytes = fs::read(&it.path).unwrap();
    bytes[29] = 0;
    fs::write(&it.path, &bytes[..5 * 29 + 10]).unwrap();
    assert_eq!(subtypes(&it.path), [1, 3, 4, 5]);
    assert!(rebuild_index(&it.path, |_| ()).unwrap());
    assert_eq!(gunzip(&it.index).len(), 4 * 32);
    assert_eq!(subtypes(&it.path), [1, 3, 4, 5]);
    assert!(!rebuild_index(&it.path, |_| ()).unwrap());
}

#[test]
fn an_index_of_junk_or_of_another_recording_hides_no_packet() {
    let it = recording();
    let mut foreign = gunzip(&it.index);
    foreign.chunks_mut(32).for_each(|record| record[0] ^= 1);
    for index in [
        gzip(&foreign),
        vec![0xFF; 999],
        b"\x1F\x8B\x08 no gzip".to_vec(),
        vec![],
    ] {
        fs::write(&it.index, index).unwrap();
        assert_eq!(read([&it.path]), pings(6));
        assert!(rebuild_index(&it.path, |_| ()).unwrap());
    }
}

#[test]
fn a_recording_that_was_compressed_later_keeps_its_index() {
    let it = recording();
    let compressed = it.path.with_added_extension("gz");
    fs::write(&compressed, gzip(&fs::read(&it.path).unwrap())).unwrap();
    assert_eq!(read([compressed]), it.packets);
}

#[test]
fn a_rebuild_that_fails_leaves_nothing_behind() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "no packets").unwrap();
    assert!(rebuild_index(folder.path().join("notes.txt"), |_| ()).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
