//! Files that are not what they should be.

use std::fs;
use std::path::Path;

use mcap::{Compression, WriteOptions};
use nuclear_ros::record::{Player, Summary};

use crate::bags::write_bag;
use crate::rover::*;

fn chunk_offsets(bytes: &[u8]) -> Vec<usize> {
    let chunks = mcap::Summary::read(bytes).unwrap().unwrap().chunk_indexes;
    (chunks.iter().map(|chunk| chunk.chunk_start_offset as usize)).collect()
}

#[test]
fn what_is_no_recording_is_refused_with_its_cause() {
    let (folder, path) = new_path();
    let refusal = |path: &Path| Player::open(path).unwrap_err().to_string();
    assert!(refusal(&path).contains("run.mcap: No such file"));
    assert!(refusal(folder.path()).contains("it is a folder"));
    assert!(refusal("/dev/zero".as_ref()).contains("it is not a file"));
    for (bytes, cause) in [
        (&b""[..], "it is empty"),
        (b"image,label,x,y\n", "it is not an MCAP file"),
        (b"SQLite format 3\0", "it is an SQLite bag"),
        (mcap::MAGIC, "it was cut short before its first message"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert!(refusal(&path).contains(cause), "{}", refusal(&path));
    }
}

#[test]
fn a_later_format_is_refused() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(10));
    let mut bytes = fs::read(&path).unwrap();
    let entry = b"format\x01\0\0\x001";
    let at = bytes.windows(entry.len()).position(|it| it == entry);
    bytes[at.unwrap() + entry.len() - 1] = b'2';
    fs::write(&path, bytes).unwrap();
    let error = Player::open(&path).unwrap_err().to_string();
    assert!(error.contains("its format is 2, and this release reads format 1"));
    let summary = Summary::of(&path, &[]).unwrap().to_string();
    assert!(summary.contains("its format is 2"), "{summary}");
}

#[test]
fn a_file_that_is_cut_anywhere_plays_its_whole_chunks() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(3000));
    let bytes = fs::read(&path).unwrap();
    let mut lengths = Vec::new();
    for cut in (chunk_offsets(&bytes)[1]..bytes.len()).step_by(397) {
        fs::write(&path, &bytes[..cut]).unwrap();
        let (ranges, ended) = ranges(Player::open(&path).unwrap());
        assert_eq!(ended.error, None);
        assert!(ranges.iter().copied().eq(0..ranges.len() as u32));
        lengths.push(ranges.len());
    }
    assert!(lengths.is_sorted() && lengths[0] < 100, "{lengths:?}");
    assert_eq!(lengths.last(), Some(&301));
}

#[test]
fn damage_ends_the_replay_there_and_a_later_start_passes_it() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(3000));
    let bytes = fs::read(&path).unwrap();
    let chunk = chunk_offsets(&bytes)[1];
    let (length, size, contents) = (chunk + 7, chunk + 28, chunk + 100);
    for at in [length, size, contents] {
        let mut bytes = bytes.clone();
        bytes[at] ^= 0x0f;
        fs::write(&path, bytes).unwrap();
        let (ranges, ended) = ranges(Player::open(&path).unwrap());
        assert!((1..100).contains(&ranges.len()));
        let error = ended.error.as_ref().unwrap().to_string();
        assert!(
            error.contains(&format!("damaged at byte {chunk}")),
            "{error}"
        );
    }
    let (ranges, ended) = ranges(Player::open(&path).unwrap().start(ms(2980)));
    assert_eq!((ranges, &ended.error), (vec![298, 299, 300], &None));
}

#[test]
fn a_later_start_passes_a_damaged_first_chunk_too() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(3000));
    let mut bytes = fs::read(&path).unwrap();
    let chunk = chunk_offsets(&bytes)[0];
    bytes[chunk + 100] ^= 0x0f;
    fs::write(&path, bytes).unwrap();
    let (none, ended) = ranges(Player::open(&path).unwrap());
    let error = ended.error.as_ref().unwrap().to_string();
    assert!(none.is_empty() && error.contains(&format!("damaged at byte {chunk}")));

    let (ranges, ended) = ranges(Player::open(&path).unwrap().start(ms(2980)));
    assert_eq!((ranges, &ended.error), (vec![298, 299, 300], &None));
}

#[test]
fn a_start_beyond_all_that_can_be_read_fails_the_build_with_the_damage() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(3000));
    let mut bytes = fs::read(&path).unwrap();
    let length = chunk_offsets(&bytes)[1] + 7;
    bytes[length] ^= 0x0f;
    fs::write(&path, bytes).unwrap();
    let player = Player::open(&path).unwrap().start(ms(2980));
    let error = virtual_plant().install(player).build().unwrap_err();
    let error = error.to_string();
    assert!(error.contains("it is damaged") && error.contains("cannot start at 2.98s"));
}

/// In a process that cannot map 2 GiB, so that reserving such a length would abort it.
#[test]
fn a_lying_length_anywhere_causes_no_panic_and_no_large_allocation() {
    let Some(path) = path_as_child() else {
        let (_folder, path) = new_path();
        let mut child = child("ulimit -v 1500000", &path);
        return assert!(child.status().unwrap().success());
    };
    let mut refusals = 0;
    for compression in [None, Some(Compression::Zstd), Some(Compression::Lz4)] {
        let options = WriteOptions::new().compression(compression);
        let messages = [("/a", "b/msg/C", 1), ("/a", "b/msg/C", 2)];
        write_bag(&path, options.calculate_chunk_crcs(false), &messages);
        let bytes = fs::read(&path).unwrap();
        for at in 0..bytes.len() - 4 {
            let mut bytes = bytes.clone();
            bytes[at..at + 4].copy_from_slice(&i32::MAX.to_le_bytes());
            fs::write(&path, bytes).unwrap();
            match Player::open(&path) {
                Ok(player) => _ = ranges(player),
                Err(_) => refusals += 1,
            }
        }
    }
    assert!(refusals > 100);
}
