//! The format of recordings, which no release may break.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use nuclear_ros::bridge::{MemoryBus, Transport};
use nuclear_ros::config::{Settings, Value};
use nuclear_ros::record::{Player, Recorder};
use nuclear_ros::{Builder, Probe, Source, Time, TimeTravel};

use crate::rover::*;
use crate::topics::{Order, as_ros, command, obedient};

/// What [`record`] wrote in the first release. It is never to be written again.
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.mcap");

const RATE: &str = "bridge.exports.range.max_rate";

fn with_node(plant: Builder, transport: Transport) -> Builder {
    plant.install(obedient("orders", transport).export_with("range", as_ros))
}

/// Uses each feature of the format.
fn record(path: &Path) {
    let (recorder, bus) = (Recorder::new(path).message::<Range>(), MemoryBus::new());
    let plant = virtual_plant().install(recorder.note("rover", "Ada").settings());
    let plant = with_node(plant, Transport::Memory(bus.clone()));
    let mut plant = plant
        .install_in("left", Sonar::default())
        .stepped()
        .unwrap();
    plant.advance(ms(15));
    (Settings::of(plant.handle()).set("a test", [(RATE, Value::Float(50.0))])).unwrap();
    (plant.handle().clock()).travel(Time::ZERO + ms(1015), TimeTravel::Relative);
    command(plant, "orders", &bus);
}

fn check_replay(path: &Path) {
    let player = Player::open(path).unwrap().track(Sonar::track());
    assert_eq!(
        (player.note("rover"), player.duration()),
        (Some("Ada"), ms(45))
    );
    let (heard, orders) = (Probe::<Heard>::new(), Probe::<Order>::new());
    let plant = with_node(virtual_plant().install(player), Transport::None).install(Listener);
    let plant = plant.install(heard.clone()).install(orders.clone());
    let mut plant = plant.stepped().unwrap();
    plant.advance(ms(45));

    assert!(plant.is_stopped());
    let expected = (0..).zip([0, 10, 1020, 1030, 1040]);
    let expected = expected.map(|(it, time)| Heard(it, Time::ZERO + ms(time), Source::new("left")));
    assert_eq!(taken(&heard), Vec::from_iter(expected));
    assert_eq!(
        taken(&orders),
        ["left", "right", "stop"].map(|it| Order(it.into()))
    );
    let rate = Settings::of(plant.handle()).get(RATE).unwrap();
    assert_eq!(rate.value, Value::Float(50.0));
}

#[test]
fn a_recording_of_the_first_release_plays() {
    check_replay(FIXTURE.as_ref());
}

#[test]
fn todays_recording_has_the_channels_of_the_first_release() {
    let channels = |path: &Path| {
        let summary = mcap::Summary::read(&fs::read(path).unwrap())
            .unwrap()
            .unwrap();
        let channels = summary.channels.values();
        BTreeSet::from_iter(channels.map(|it| (it.topic.clone(), it.metadata.clone())))
    };
    let (_folder, path) = new_path();
    record(&path);
    check_replay(&path);
    assert_eq!(channels(&path), channels(FIXTURE.as_ref()));
}

#[test]
fn a_topic_that_is_bound_anew_goes_on_in_its_channel() {
    let (_folder, path) = new_path();
    record(&path);
    let bytes = fs::read(&path).unwrap();
    let messages = mcap::MessageStream::new(&bytes)
        .unwrap()
        .map(Result::unwrap);
    let ranges = messages.filter(|it| it.channel.topic == "/range");
    let numbers = Vec::from_iter(ranges.map(|it| (it.channel.id, it.sequence)));
    assert_eq!(
        numbers,
        [0, 1, 2, 3].map(|sequence| (numbers[0].0, sequence))
    );
}

#[test]
fn the_indexes_lead_the_mcap_crate_to_every_message() {
    let (_folder, path) = new_path();
    record(&path);
    let bytes = fs::read(&path).unwrap();
    let summary = mcap::Summary::read(&bytes).unwrap().unwrap();
    let mut found = 0;
    for chunk in &summary.chunk_indexes {
        for (channel, entries) in summary.read_message_indexes(&bytes, chunk).unwrap() {
            for entry in entries {
                let message = summary.seek_message(&bytes, chunk, &entry).unwrap();
                assert_eq!(
                    (message.channel.id, message.log_time),
                    (channel.id, entry.log_time)
                );
                found += 1;
            }
        }
    }
    assert_eq!(found, mcap::MessageStream::new(&bytes).unwrap().count());
    assert_eq!(summary.stats.unwrap().message_count, found as u64);
    for index in &summary.metadata_indexes {
        assert_eq!(
            mcap::read::metadata(&bytes, index).unwrap().name,
            index.name
        );
    }
}
