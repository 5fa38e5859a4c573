//! Recording to a file that exists, to a disk that is full or stalls, and in a process that is killed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use nuclear_ros::msg::std_msgs::UInt8MultiArray;
use nuclear_ros::record::{Player, Recorder, Track};
use nuclear_ros::{Message, PowerPlant, Probe, Reactions, Reactor};

use crate::rover::*;

fn make_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(ms(10));
    }
}

#[test]
fn a_file_is_replaced_only_when_asked_and_only_by_a_plant_that_starts() {
    let (folder, path) = new_path();
    let old = "precious".repeat(10_000);
    fs::write(&path, &old).unwrap();
    let error = virtual_plant().install(Recorder::new(&path)).build();
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("run.mcap: it exists")
    );

    let (recorder, unused) = (
        || Recorder::new(&path).overwrite(),
        folder.path().join("new"),
    );
    let plant = virtual_plant().install(recorder());
    drop(plant.install(Recorder::new(&unused)).build().unwrap());
    assert_eq!(fs::read_to_string(&path).unwrap(), old);
    assert!(!unused.exists());

    run_for(ms(10), virtual_plant().install(recorder()));
    assert!(fs::read(&path).unwrap().ends_with(mcap::MAGIC));
}

/// Runs the sonar for ten seconds, and checks that each message is accounted for.
fn record_until_it_fails(path: &Path, cause: &str) -> u64 {
    let (recorder, ranges) = (
        Recorder::new(path).message::<Range>(),
        Probe::<Range>::new(),
    );
    let counters = recorder.counters();
    let plant = virtual_plant().install(recorder).install(ranges.clone());
    run_for(ms(10_000), plant.install(Sonar::default()));
    assert_eq!(ranges.take().len(), 1001);
    let counts = counters.read();
    let error = counters.check().unwrap_err();
    assert!(
        error.path() == path && error.to_string().contains(cause),
        "{error}"
    );
    let events = 2;
    assert_eq!(counts.written + counts.lost, 1001 + events);
    counts.written
}

#[test]
fn a_full_disk_is_reported_and_counted_and_the_plant_runs_on() {
    assert_eq!(record_until_it_fails("/dev/full".as_ref(), "No space"), 0);
}

#[test]
fn a_file_that_can_grow_no_further_replays_all_that_was_counted_as_written() {
    let Some(path) = path_as_child() else {
        let (_folder, path) = new_path();
        let mut child = child("trap '' XFSZ; ulimit -f 16", &path);
        return assert!(child.status().unwrap().success());
    };
    let written = record_until_it_fails(&path, "File too large");
    let (ranges, ended) = ranges(Player::open(&path).unwrap());
    assert!(written > 40 && ranges.len() as u64 + 1 >= written);
    assert_eq!(ended.error, None);
}

#[test]
fn the_virtual_clock_gives_up_on_a_disk_that_never_answers() {
    let (_folder, path) = new_path();
    make_pipe(&path);
    assert_eq!(record_until_it_fails(&path, "took nothing for 5s"), 0);
}

#[test]
fn the_virtual_clock_waits_for_a_slow_disk_and_loses_nothing() {
    let (folder, path) = new_path();
    let pipe = folder.path().join("pipe");
    make_pipe(&pipe);
    thread::scope(|scope| {
        scope.spawn(|| record_sonar(&pipe, ms(5000)));
        thread::sleep(ms(300));
        let mut pipe = File::open(&pipe).unwrap();
        io::copy(&mut pipe, &mut File::create(&path).unwrap()).unwrap();
    });
    let (ranges, _) = ranges(Player::open(&path).unwrap());
    assert_eq!(ranges, Vec::from_iter(0..=500));
}

#[test]
fn on_real_threads_a_stalled_disk_blocks_no_emit_and_the_queue_is_bounded() {
    #[derive(Message)]
    struct Frame;

    let (_folder, path) = new_path();
    make_pipe(&path);
    let megabyte = |_: &Frame| UInt8MultiArray {
        data: vec![0; 1 << 20],
        ..Default::default()
    };
    let recorder = Recorder::new(&path).track(Track::on_topic("frames", megabyte, |_| Ok(Frame)));
    let (counters, ranges) = (recorder.counters(), Probe::<Range>::new());
    let plant = PowerPlant::builder().without_signals().install(recorder);
    let frames = plant.emitter::<Frame>();
    let plant = plant.install(Sonar::default()).install(ranges.clone());
    let plant = plant.build().unwrap();
    let handle = plant.handle().clone();
    let running = thread::spawn(|| plant.run());
    wait_until(|| !ranges.take().is_empty());

    (0..100).for_each(|_| frames.send(Frame));
    assert_eq!(counters.read().lost, 100 - 63);

    let mut pipe = File::open(&path).unwrap();
    let reading = thread::spawn(move || pipe.read_to_end(&mut Vec::new()).unwrap());
    wait_until(|| counters.read().written > 63);
    handle.shutdown();
    running.join().unwrap().unwrap();
    let counts = counters.read();
    assert_eq!((counts.written, counts.lost, counts.error), (65, 37, None));
    assert_eq!(counters.check(), Ok(()));
    assert_eq!(counts.bytes, reading.join().unwrap() as u64);
}

/// Sends SIGKILL to its own process after five seconds.
struct Killer;

impl Reactor for Killer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let kill = |_: &Self| _ = Command::new("sh").args(["-c", "kill -9 $PPID"]).status();
        reactions.on(kill).every(ms(5000));
    }
}

#[test]
fn a_killed_run_on_the_virtual_clock_lacks_less_than_its_last_second() {
    if let Some(path) = path_as_child() {
        let plant = virtual_plant().install(Recorder::new(path).message::<Range>());
        return run_for(ms(9000), plant.install(Sonar::default()).install(Killer));
    }
    let (_folder, path) = new_path();
    assert_eq!(child("", &path).status().unwrap().signal(), Some(9));
    let (ranges, ended) = ranges(Player::open(&path).unwrap());
    assert!((401..=501).contains(&ranges.len()), "{}", ranges.len());
    assert_eq!(ended.error, None);
}

#[test]
fn on_real_threads_a_lone_message_reaches_the_file_and_survives_a_kill() {
    if let Some(path) = path_as_child() {
        let plant = PowerPlant::builder().install(Recorder::new(path).message::<Range>());
        plant.emitter().after(ms(300), Range { millimetres: 7 });
        return plant.install(Killer).run().unwrap();
    }
    let (_folder, path) = new_path();
    let mut child = child("", &path).spawn().unwrap();
    let played = || Player::open(&path).map(|player| ranges(player).0);
    wait_until(|| played() == Ok(vec![7]));
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(9));
    assert_eq!(played(), Ok(vec![7]));
}
