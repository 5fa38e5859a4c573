//! Saying what a file holds.

use crate::nbs::{packet, write};
use mcap::records::MessageHeader;
use nuclear_ros::record::Summary;
use nuclear_ros::record::nbs::Packet;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use tempfile::tempdir;

/// The summary without its first line, which is the path.
fn summary(path: impl AsRef<Path>) -> String {
    let text = Summary::of(path.as_ref(), &["message.Ping"])
        .unwrap()
        .to_string();
    text.split_once('\n').unwrap().1.to_owned()
}

fn summary_of(bytes: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    summary(&file)
}

fn fixture(name: &str) -> String {
    summary(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(name),
    )
}

/// 100 messages of 1,000 bytes at 50 Hz, in several chunks, and a channel with none.
fn bag(topic: &str) -> Vec<u8> {
    let options = mcap::WriteOptions::new()
        .compression(None)
        .chunk_size(Some(10_000));
    let mut writer = options.create(Cursor::new(Vec::new())).unwrap();
    let schema = writer.add_schema("pkg/msg/Scan", "ros2msg", b"").unwrap();
    let channel_id = writer
        .add_channel(schema, topic, "cdr", &[].into())
        .unwrap();
    writer.add_channel(0, "/quiet", "json", &[].into()).unwrap();
    for sequence in 0..100 {
        let log_time = 7_000_000_000 + u64::from(sequence) * 20_000_000;
        let header = MessageHeader {
            channel_id,
            sequence,
            log_time,
            publish_time: 0,
        };
        writer.write_to_known_channel(&header, &[1; 1000]).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

#[test]
fn an_mcap_file_is_listed_by_channel() {
    let expected = "\
Messages  100
Start     7.000000000 s
Duration  1.980 s

Channel  Type          Encoding  Messages      Rate  Mean size     Total
/quiet                 json             0         -          -       0 B
/scan    pkg/msg/Scan  cdr            100  50.00 Hz     1.0 kB  100.0 kB
";
    let text = summary_of(&bag("/scan"));
    assert!(
        text.starts_with("Kind      MCAP\n") && text.ends_with(expected),
        "{text}"
    );
}

#[test]
fn an_nbs_file_is_listed_by_type_and_subtype_whatever_its_name() {
    let folder = tempdir().unwrap();
    let mut packets =
        [0, 100, 250, 500].map(|millis| packet("message.Ping", 2000 + millis, "1234"));
    packets[1] = packet("message.Pong", 2100, "");
    packets[1].subtype = 3;
    write(&folder.path().join("a.mcap"), &packets);
    let expected = "\
Kind      NBS
Size      104 B
Messages  4
Start     2.000000000 s
Duration  0.500 s
Index     matches

Type                Subtype  Messages     Rate  Mean size  Total
0xbb7365523663c537  3               1        -        0 B    0 B
message.Ping        0               3  4.00 Hz        4 B   12 B
";
    assert_eq!(summary(folder.path().join("a.mcap")), expected);
    write(&folder.path().join("a.nbz"), &packets);
    assert!(summary(folder.path().join("a.nbz")).starts_with("Kind      NBS, under gzip\n"));
}

#[test]
fn damage_is_reported_beside_what_can_be_read() {
    let mut bytes = bag("/scan");
    let text = summary_of(&bytes[..bytes.len() / 2]);
    assert!(
        text.contains("Damage    it was cut short") && text.contains("50.00 Hz"),
        "{text}"
    );
    bytes[25_000] ^= 1;
    let text = summary_of(&bytes);
    assert!(
        text.contains("Messages  90\n") && text.contains("checksum"),
        "{text}"
    );

    let folder = tempdir().unwrap();
    let path = folder.path().join("a.nbs");
    write(&path, &[packet("A", 1, "x"), packet("A", 2, "y")]);
    let cut = fs::read(&path).unwrap()[..40].to_vec();
    fs::write(&path, &cut).unwrap();
    assert!(summary(&path).contains("Index     stale"));
    let text = summary_of(&cut);
    assert!(text.contains("Messages  1\n") && text.contains("Index     missing"));
    assert!(
        text.contains("Damage    16 bytes skipped at byte 24\n"),
        "{text}"
    );
}

#[test]
fn text_from_a_file_cannot_steer_or_flood_a_terminal() {
    let text = summary_of(&bag(&format!(
        "/é\x1b[2J\n\u{9b}\u{202e}{}",
        "x".repeat(50_000)
    )));
    assert!(text.contains(r"/é\u{1b}[2J\n\u{9b}\u{202e}xxx"), "{text}");
    assert!(text.len() < 2000);
}

#[test]
fn types_without_number_share_a_row() {
    let folder = tempdir().unwrap();
    let of_own_type = |hash| Packet::new(hash, nuclear_ros::Time::ZERO, "");
    write(
        &folder.path().join("a.nbs"),
        &Vec::from_iter((0..1500).map(of_own_type)),
    );
    let text = summary(folder.path().join("a.nbs"));
    let last = Vec::from_iter(text.lines().last().unwrap().split_whitespace());
    assert_eq!(last[..3], ["all", "others", "500"]);
    assert!(text.contains("Messages  1500\n"));
}

#[test]
fn a_capture_shows_its_failure_and_a_recording_its_own_types() {
    let text = fixture("format-1.capture.mcap");
    assert!(
        text.contains("Reaction  Teller::tell(Trigger<Frame>, With<Head>, "),
        "{text}"
    );
    assert!(
        text.contains("Failure   error: (Frame { at: 125 }"),
        "{text}"
    );
    let text = fixture("format-1.mcap");
    assert!(
        text.starts_with("Kind      MCAP, a nuclear_ros recording\n"),
        "{text}"
    );
    assert!(
        text.contains("msgpack v1") && !text.contains("UInt8MultiArray"),
        "{text}"
    );
}

#[test]
fn what_is_neither_kind_is_refused_with_the_reason() {
    let folder = tempdir().unwrap();
    write(&folder.path().join("a.nbs"), &[packet("A", 1, "")]);
    fs::write(folder.path().join("empty"), "").unwrap();
    fs::write(folder.path().join("text.nbs"), "some words").unwrap();
    for (name, cause) in [
        ("", "it is a folder"),
        ("missing", "missing: No such file"),
        ("empty", "it is empty"),
        (
            "text.nbs",
            "text.nbs: it is neither an MCAP nor an NBS file",
        ),
        ("a.nbs.idx", "it seems to be an index"),
    ] {
        let error = Summary::of(folder.path().join(name), &[]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
