//! An MCAP file, as `darwin info`, a player and a crash capture read it.

use std::io::Cursor;

use mcap::records::Record;
use mcap::{Compression, WriteOptions};
use nuclear_ros::Message;
use nuclear_ros::bridge::{Bridge, Transport};
use nuclear_ros::msg::std_msgs;
use nuclear_ros::record::capture::Capture;
use nuclear_ros::record::{self, Player, Summary};
use serde::{Deserialize, Serialize};

const RECORDING: &[u8] = include_bytes!("../../../nuclear_ros/record/tests/fixtures/format-1.mcap");
const CAPTURE: &[u8] =
    include_bytes!("../../../nuclear_ros/record/tests/fixtures/format-1.capture.mcap");

/// As in the recording.
#[derive(Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
struct Range {
    millimetres: u32,
}

pub(crate) fn run(input: &[u8]) -> bool {
    let (_folder, path) = crate::scratch("in.mcap", input);
    match Summary::of(&path, &[]) {
        Ok(summary) => assert!(!summary.to_string().is_empty()),
        Err(error) => return crate::refused(error),
    }
    let is_capture = Capture::open(&path).is_ok();
    match Player::open(&path) {
        Ok(player) => play(player),
        Err(error) => crate::refused(error) || is_capture,
    }
}

fn play(player: Player) -> bool {
    let bridge = Bridge::new("node")
        .transport(Transport::None)
        .import::<std_msgs::String, std_msgs::String>("orders");
    let plant = crate::virtual_plant().install(player.message::<Range>());
    match plant.install(bridge).stepped() {
        Ok(mut plant) => {
            plant.advance(std::time::Duration::from_secs(86_400));
            plant.shutdown().map_or_else(crate::refused, |()| true)
        }
        Err(error) => crate::refused(error),
    }
}

/// The fixtures, and copies of them whose records a fuzzer can change: not compressed, and with no
/// checksums.
pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let bare = || {
        WriteOptions::new()
            .compression(None)
            .calculate_chunk_crcs(false)
    };
    let mut seeds = Vec::new();
    for file in [RECORDING, CAPTURE] {
        let lz4 = bare().compression(Some(Compression::Lz4));
        let options = [bare(), bare().use_chunks(false), lz4];
        seeds.push(file.to_vec());
        seeds.extend(options.map(|options| copy(file, options).unwrap()));
    }
    seeds
}

fn copy(file: &[u8], options: WriteOptions) -> mcap::McapResult<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = options.emit_summary_records(false).create(&mut bytes)?;
    for record in mcap::read::LinearReader::new(file)? {
        if let Record::Metadata(metadata) = record? {
            writer.write_metadata(&metadata)?;
        }
    }
    for message in mcap::MessageStream::new(file)? {
        let message = message?;
        // Its schema would be most of the seed.
        if message.channel.topic != "/parameter_events" {
            writer.write(&message)?;
        }
    }
    writer.finish()?;
    drop(writer);
    Ok(bytes.into_inner())
}
