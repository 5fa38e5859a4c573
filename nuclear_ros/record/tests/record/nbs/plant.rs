//! The reactors that play and record.

use super::*;
use crate::logs::logged;
use crate::rover::{child, path_as_child};
use nuclear_ros::record::PlaybackEnded;
use nuclear_ros::record::nbs::{Player, Recorder};
use nuclear_ros::{Clock, Codec, Message, PowerPlant, Probe, Reactions, Reactor, Source, Trigger};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use tempfile::{TempDir, tempdir};

const NAME: &str = "message.Ping";

#[derive(Message)]
#[message(stamp = Time::from_nanos(self.0.len() as i64))]
struct Ping(String);

const TEXT: Codec<Ping> = Codec::new(
    |ping, bytes| Ok(bytes.write_all(ping.0.as_bytes())?),
    |bytes| Ok(Ping(str::from_utf8(bytes)?.to_owned())),
);

struct Listener(mpsc::Sender<String>);

impl Reactor for Listener {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(
            |this: &Self, ping: Trigger<Ping>, source: Source, time: Time| {
                let (millis, source) = (time.as_nanos() / 1_000_000, source.name().unwrap_or("-"));
                this.0.send(format!("{} {source} {millis}", ping.0))
            },
        );
    }
}

fn files(contents: &[&[Packet]]) -> (TempDir, Vec<PathBuf>) {
    let folder = tempdir().unwrap();
    let paths =
        Vec::from_iter((0..contents.len()).map(|it| folder.path().join(format!("{it}.nbs"))));
    paths
        .iter()
        .zip(contents)
        .for_each(|(path, packets)| write(path, packets));
    (folder, paths)
}

fn player(paths: &[PathBuf]) -> Player {
    Player::open(paths).unwrap().message(NAME, TEXT)
}

/// Each ping with its source and its time in milliseconds, and the types that were skipped.
fn play_on(clock: Clock, player: Player) -> (Vec<String>, Vec<String>) {
    let ((sender, heard), ends) = (mpsc::channel(), Probe::<PlaybackEnded>::new());
    let plant = PowerPlant::builder()
        .clock(clock)
        .without_signals()
        .stop_on_failure();
    let plant = plant.install(player).install(Listener(sender));
    plant.install(ends.clone()).run().unwrap();
    (heard.try_iter().collect(), ends.take()[0].skipped.clone())
}

fn play(player: Player) -> Vec<String> {
    play_on(Clock::simulated(), player).0
}

#[test]
fn several_files_drive_a_plant_at_their_own_times_and_other_types_are_listed() {
    let first = [
        packet(NAME, 5000, "a"),
        packet("message.Pong", 5010, ""),
        packet(NAME, 5300, "c"),
    ];
    let (_folder, paths) = files(&[&first, &[packet(NAME, 5100, "b")]]);
    let (heard, skipped) = play_on(Clock::simulated(), player(&paths));
    assert_eq!(heard, ["a - 5000", "b - 5100", "c - 5300"]);
    assert_eq!(skipped, ["0xbb7365523663c537"]);
}

#[test]
fn it_plays_to_the_end_on_the_real_clock_and_at_a_rate() {
    let (_folder, paths) = files(&[&pings(20)]);
    for clock in [Clock::real(), Clock::simulated()] {
        assert_eq!(play_on(clock, player(&paths).rate(10.0)).0.len(), 20);
    }
}

#[test]
fn a_burst_larger_than_any_queue_loses_nothing() {
    let (_folder, paths) = files(&[&vec![packet(NAME, 1, ""); 12_000]]);
    assert_eq!(play(player(&paths)).len(), 12_000);
}

#[test]
fn a_start_and_an_end_choose_a_part() {
    let packets = [1000, 1010, 1020, 1030].map(|millis| packet(NAME, millis, "p"));
    let (_folder, paths) = files(&[&packets]);
    let part = |start, end| {
        let [start, end] = [start, end].map(Duration::from_millis);
        player(&paths).start(start).end(end)
    };
    assert_eq!(play(part(5, 20)), ["p - 1010", "p - 1020"]);
    assert_eq!(play(part(11, 12)), [""; 0]);
    for (player, cause) in [
        (part(31, 40), "lasts 30.000ms, so it cannot start at 31ms"),
        (part(2, 1), "comes before the start"),
        (part(0, 1).rate(0.0), "the rate must be positive"),
    ] {
        let error = PowerPlant::builder().install(player).stepped().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_late_packet_is_played_at_once_and_a_jump_in_time_is_not_waited_for() {
    let year = 31_536_000_000;
    let packets = [100, 90, year, year + 5, 200].map(|millis| packet(NAME, millis, "p"));
    let (_folder, paths) = files(&[&packets]);
    let clock = Clock::simulated();
    let (heard, _) = play_on(clock.clone(), player(&paths));
    assert_eq!(
        heard,
        [100, 100, year, year + 5, 200].map(|it| format!("p - {it}"))
    );
    assert_eq!(clock.timer_time().as_nanos(), 5_000_000);
}

#[test]
fn a_file_of_which_nothing_is_taken_ends_with_an_error() {
    let (_folder, paths) = files(&[&[packet("message.Pong", 1, "")]]);
    let plant = PowerPlant::builder().clock(Clock::simulated());
    let error = plant.stop_on_failure().install(player(&paths)).run();
    let error = error.unwrap_err().to_string();
    assert!(error.contains("0.nbs: nothing here takes any"), "{error}");
}

#[test]
fn a_payload_that_does_not_decode_and_a_name_that_never_comes_are_logged() {
    let (_folder, paths) = files(&[&[packet(NAME, 1, [0xFF]), packet(NAME, 2, "good")]]);
    let (heard, log) = logged(|| play(player(&paths).message("Ping", TEXT)));
    assert_eq!(heard, ["good - 2"]);
    assert!(log[0].starts_with("skipped the message.Ping at 0.001000000 s, which does not decode"));
    assert_eq!(
        log[1],
        "no packet of Ping was played: is that its full name?"
    );
}

#[test]
fn a_recording_keeps_times_stamps_and_sources_and_plays_again() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.nbs.gz");
    let recorder = Recorder::create(&path).unwrap().message(NAME, TEXT);
    let plant = PowerPlant::builder().install(recorder.subtype(NAME, 7, "left"));
    let emit = plant.emitter();
    let mut plant = plant.stepped().unwrap();
    emit.in_source("left").send(Ping("one".into()));
    plant.advance(Duration::from_millis(1500));
    assert_eq!(read([&path]).len(), 1, "a second later it has been flushed");
    emit.send(Ping("three".into()));
    plant.shutdown().unwrap();

    let (packets, warnings) = logged(|| read([&path]));
    let described = packets.iter().map(|it| (it.subtype, it.stamp.as_nanos()));
    assert_eq!(
        (Vec::from_iter(described), warnings),
        (vec![(7, 3), (0, 5)], vec![])
    );
    let player = player(&[path]).subtype(NAME, 7, "left");
    assert_eq!(play(player), ["one left 0", "three - 1500"]);
}

#[test]
fn subtypes_without_an_index_are_warned_of() {
    let (_folder, paths) = files(&[&pings(1)]);
    std::fs::remove_file(paths[0].with_added_extension("idx")).unwrap();
    let (_, log) = logged(|| play(player(&paths).subtype(NAME, 1, "left")));
    assert!(log[0].ends_with("0.nbs has no index, so all its subtypes are 0"));
}

/// A limit on the size of files stands for a full disk.
#[test]
fn a_full_disk_is_one_failure_and_what_was_written_can_be_read() {
    if let Some(path) = path_as_child() {
        let plant =
            PowerPlant::builder().install(Recorder::create(path).unwrap().message(NAME, TEXT));
        let emit = plant.emitter();
        let plant = plant.stepped().unwrap();
        (0..100).for_each(|_| emit.send(Ping("x".repeat(977))));
        let (_, log) = logged(|| plant.shutdown().unwrap());
        return assert!(matches!(&log[..], [only] if only.contains("a.nbs: File too large")));
    }
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.nbs");
    let output = child("trap '' XFSZ; ulimit -f 20", &path).output();
    assert!(output.unwrap().status.success());
    assert!((10..=20).contains(&read([path]).len()));
}

#[test]
fn a_plant_that_fails_to_build_leaves_no_file() {
    let folder = tempdir().unwrap();
    let recorder = Recorder::create(folder.path().join("a.nbs")).unwrap();
    let plant = PowerPlant::builder().install(recorder.message(NAME, TEXT));
    assert!(plant.stepped().is_err(), "nothing emits a ping");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
