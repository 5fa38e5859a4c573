//! `--record` and `darwin replay`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Parser;
use darwin::game::packet::{self, Version};
use darwin::game::{GameState, Phase, Player};
use darwin::roles::{Options, Replay, Role};
use darwin::sensing::Sensors;
use darwin::team::{Duty, TeamBall};
use darwin::vision::Image;
use darwin_body::Point;
use nuclear_ros::bridge::{Bridge, MemoryBus, Transport};
use nuclear_ros::msg::geometry_msgs::Twist;
use nuclear_ros::record::Recorder;
use nuclear_ros::{Message, PowerPlant, Probe, SteppedPlant, Time};
use serde_json::Value;

use crate::command_line::{Darwin, run};
use crate::controller::{Packet, READY, US};
use crate::game::Numbers;

/// What [`record_a_moment_of_a_game`] wrote in the first release. It is never to be written again.
const FIXTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/robot/tests/fixtures/format-1.mcap"
);

fn report(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("out.json")).unwrap()).unwrap()
}

#[track_caller]
fn digest(folder: &Path, arguments: &str) -> Value {
    let log = run(folder, &format!("{arguments} --report out.json"), 0);
    assert!(!log.contains("WARN") && !log.contains("ERROR"), "{log}");
    report(folder)["digest"].clone()
}

fn layer(folder: &Path, name: &str, file: &str, yaml: &str) {
    fs::create_dir_all(folder.join(name)).unwrap();
    fs::write(folder.join(name).join(file), yaml).unwrap();
}

#[test]
fn a_game_replays_to_its_digest() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let camera = "{width: 160, height: 120, latency: 0}";
    layer(folder, "small", "simulated_camera.yaml", camera);
    let game = "soccer --fast --seed 3 --duration 6 --config small --record run.mcap";
    assert_eq!(digest(folder, game), digest(folder, "replay run.mcap"));
}

#[test]
fn a_walk_replays_with_its_own_settings_unless_others_are_given() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    layer(folder, "slow", "walk.yaml", "step_time: 0.27");
    layer(folder, "slower", "walk.yaml", "step_time: 0.3");
    let walk = "walk --fast --duration 5 --config slow";
    let walked = digest(folder, walk);
    assert_eq!(digest(folder, &format!("{walk} --record run.mcap")), walked);
    assert_eq!(digest(folder, "replay run.mcap"), walked);
    assert_eq!(report(folder)["distance_m"], Value::Null);
    for other in ["--config slower", "--end 4", "--start 1", "--role teleop"] {
        assert_ne!(digest(folder, &format!("replay run.mcap {other}")), walked);
    }
}

#[test]
fn a_run_that_ctrl_c_stopped_replays_to_its_digest() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let darwin = Darwin::start(folder, "walk --fast --record run.mcap --report out.json");
    let (began, size) = (Instant::now(), || fs::metadata(folder.join("run.mcap")));
    while !size().is_ok_and(|file| file.len() > 600_000) {
        assert!(began.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
    let id = darwin.0.id().to_string();
    assert!(
        Command::new("kill")
            .args(["-INT", &id])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(darwin.finish().0, Some(0));
    let walked = report(folder)["digest"].clone();
    assert_eq!(digest(folder, "replay run.mcap"), walked);
}

#[derive(Message)]
struct Ahead;

/// Drives `robot` ahead from the third second to the sixth, and records the commands as a bag would.
fn drive(robot: &mut SteppedPlant, bus: MemoryBus, bag: &Path) {
    let ahead = |_: &Ahead| {
        let mut twist = Twist::default();
        twist.linear.x = 0.1;
        twist
    };
    let node = Bridge::new("joystick").transport(Transport::Memory(bus));
    let plant = PowerPlant::builder().clock(robot.handle().clock().clone());
    let plant = plant.install(Recorder::new(bag));
    let commands = plant.emitter::<Ahead>();
    let plant = plant.install(node.export_with("cmd_vel", ahead));
    let mut plant = plant.stepped().unwrap();
    (30..60).for_each(|tenth| commands.after(Duration::from_millis(100 * tenth), Ahead));
    SteppedPlant::advance_together(&mut [robot, &mut plant], Duration::from_secs(6));
}

#[test]
fn teleoperation_replays_to_its_digest_and_the_joysticks_bag_drives_the_simulator() {
    let (folder, bus) = (tempfile::tempdir().unwrap(), MemoryBus::new());
    let folder = folder.path();
    let mut options = Options::default();
    options.node.transport = Transport::Memory(bus.clone());
    options.report = Some(folder.join("out.json"));
    options.recording.file = Some(folder.join("run.mcap"));
    let mut robot = Role::Teleop.plant(&options).unwrap().stepped().unwrap();
    drive(&mut robot, bus, &folder.join("bag.mcap"));
    robot.shutdown().unwrap();
    let driven = report(folder);
    assert!(driven["distance_m"].as_f64().unwrap() > 0.1, "{driven}");
    assert_eq!(digest(folder, "replay run.mcap"), driven["digest"]);

    digest(folder, "replay bag.mcap");
    assert!(report(folder)["distance_m"].as_f64().unwrap() > 0.1);
}

/// Uses each of the robot's tracks.
fn record_a_moment_of_a_game(path: &Path) {
    let mut options = Options::default();
    options.recording.file = Some(path.to_owned());
    let plant = Role::default()
        .plant(&options)
        .unwrap()
        .install(Numbers(vec![
            ("game.port", 0),
            ("simulated_camera.width", 32),
            ("simulated_camera.height", 24),
        ]));
    let (rulings, duties, balls) = (plant.emitter(), plant.emitter(), plant.emitter());
    let mut plant = plant.stepped().unwrap();
    // The bus takes a third of a second to come up.
    plant.advance(Duration::from_millis(350));
    let (team, number) = (US, 1);
    let ruling = packet::parse(
        &Packet::new(Version::V19, READY).bytes(),
        Player { team, number },
    );
    rulings.send(ruling.unwrap());
    duties.send(Duty::Support);
    balls.send(TeamBall {
        position: Point::new(1.0, 2.0, 0.0),
        seen_at: Time::from_nanos(5),
    });
    plant.advance(Duration::from_millis(100));
}

fn check_the_moment(path: &Path) {
    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        replay: Replay,
    }

    let replay = Line::parse_from(["replay".as_ref(), path]).replay;
    let (sensors, images) = (Probe::<Sensors>::new(), Probe::<Image>::new());
    let states = Probe::<GameState>::new();
    let (duties, balls) = (Probe::<Duty>::new(), Probe::<TeamBall>::new());
    let plant = replay.plant(&Options::default()).unwrap().stop_on_failure();
    let plant = plant.install(sensors.clone()).install(images.clone());
    let plant = plant.install(states.clone()).install(duties.clone());
    plant
        .install(balls.clone())
        .without_signals()
        .run()
        .unwrap();

    let gravity = sensors.take().last().unwrap().specific_force.norm();
    assert!((8.0..12.0).contains(&gravity), "{gravity}");
    let images = images.take();
    assert_eq!((images.len(), images[0].width()), (12, 32));
    assert_eq!(states.take()[0].phase, Phase::Ready);
    assert_eq!(*duties.take()[0], Duty::Support);
    assert_eq!(balls.take()[0].position, Point::new(1.0, 2.0, 0.0));
}

#[test]
fn the_referee_and_the_team_are_among_the_inputs() {
    let folder = tempfile::tempdir().unwrap();
    record_a_moment_of_a_game(&folder.path().join("run.mcap"));
    check_the_moment(&folder.path().join("run.mcap"));
}

#[test]
fn phases_and_duties_keep_the_names_that_recordings_give_them() {
    fn read<T: serde::de::DeserializeOwned>(name: &str) -> T {
        serde_json::from_value(name.into()).unwrap()
    }
    use Phase::*;
    let phases = ["Initial", "Ready", "Set", "Playing", "Finished"].map(read::<Phase>);
    assert_eq!(phases, [Initial, Ready, Set, Playing, Finished]);
    let duties = ["Attack", "Support"].map(read::<Duty>);
    assert_eq!(duties, [Duty::Attack, Duty::Support]);
}

#[test]
fn a_recording_of_the_first_release_replays_and_a_damaged_copy_fails() {
    check_the_moment(FIXTURE.as_ref());
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    fs::write(folder.path().join("run.mcap"), &bytes).unwrap();
    let log = run(folder.path(), "replay run.mcap", 0);
    assert!(
        log.contains("the digest of the servos' commands is"),
        "{log}"
    );

    bytes[2000] ^= 1;
    fs::write(folder.path().join("run.mcap"), &bytes).unwrap();
    assert!(run(folder.path(), "replay run.mcap", 1).contains("it is damaged at byte"));
}

#[test]
fn what_cannot_be_recorded_or_would_destroy_a_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, old) = (folder.path(), folder.path().join("old.mcap"));
    fs::copy(FIXTURE, &old).unwrap();
    for (arguments, code, cause) in [
        ("match --record new.mcap", 1, "a match is five plants"),
        ("learn --record new.mcap", 1, "--record is for soccer"),
        ("vision --record new.mcap", 1, "--record is for soccer"),
        ("walk --record old.mcap", 1, "add --replace-recording"),
        (
            "walk --record no/new.mcap",
            1,
            "cannot record to no/new.mcap",
        ),
        ("replay old.mcap --report ./old.mcap", 1, "both name"),
        ("walk --report old.mcap", 1, "is not a report"),
        ("walk --record new.mcap --report ./new.mcap", 1, "both name"),
        ("walk --record new.mcap --trace ./new.mcap", 1, "both name"),
        ("check --record new.mcap", 1, "leave out --record"),
        ("check --ros-args -p a:=1", 1, "leave out --ros-args"),
        (
            "walk --fast --duration 1 --record /dev/full",
            1,
            "cannot record to /dev/full",
        ),
        ("replay old.mcap --record new.mcap", 1, "cannot be recorded"),
        ("replay old.mcap --start 9", 1, "so it cannot start at 9s"),
        ("replay old.mcap --rate 0", 2, "expected a positive number"),
        ("replay new.mcap", 1, "cannot play new.mcap"),
    ] {
        let log = run(folder, arguments, code);
        let is_clear = log.contains(cause) && !log.contains("nothing emits");
        assert!(is_clear, "{arguments}: {log}");
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    assert_eq!(fs::read(&old).unwrap(), fs::read(FIXTURE).unwrap());

    let replace = "teleop --fast --duration 0.1 --record old.mcap --replace-recording";
    assert_eq!(digest(folder, replace), digest(folder, "replay old.mcap"));
}
