//! The simulated platform, and the report of a run.

use std::fs;
use std::path::Path;
use std::time::Duration;

use clap::{FromArgMatches, Subcommand};
use darwin::Outcome;
use darwin::localisation::RobotPose;
use darwin::platform::{Goal, Readings, ServoGoals, SimulatorTruth};
use darwin::report::RunReport;
use darwin::roles::{Options, Role};
use darwin::vision::Image;
use darwin_body::Joint::HeadPan;
use darwin_field::{Dimensions, Pose};
use darwin_simulator::{Placement, Posture, RobotId};
use nalgebra::{Vector2, Vector3};
use nuclear_ros::config::Settings;
use nuclear_ros::graph::{Node, Relation};
use nuclear_ros::{PowerPlant, Probe, Reactions, Reactor, Trigger};
use serde_json::Value;

use crate::folders::folder_of;
use crate::rig::{Plan, Rig};

/// Turns the head by what the gyro reads, so that the commands depend on the noise.
struct Fidget;

impl Reactor for Fidget {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self, readings: Trigger<Readings>| {
            let mut goals = ServoGoals::default();
            goals.0[HeadPan] = Some(Goal::at(0.5 + 0.1 * readings.imu?.angular_rate.x));
            Some(goals)
        });
    }
}

fn standing() -> Plan {
    Rig::plan(Posture::Standing).install(Fidget)
}

fn reported(plan: Plan, run: impl FnOnce(&mut Rig)) -> Value {
    let folder = folder_of(&[]);
    let path = folder.path().join("report.json");
    fs::write(&path, "an earlier report, which is longer\n".repeat(20)).unwrap();
    let report = RunReport::of_simulation().written_to(&path).unwrap();
    let mut rig = plan.install(report).start();
    run(&mut rig);
    rig.shut_down();
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_game_begins_at_a_legal_start_of_the_configured_field() {
    let plan = standing().in_game().set("field.length", "9");
    let rig = plan.set("simulator.game.ball", "[4, 1]").start();
    let (truth, field) = (rig.truth(), rig.world(|world| *world.field()));
    assert_eq!(
        (field.length, field.width),
        (9.0, Dimensions::default().width)
    );
    let starts = field.starts().map(|start| start.position().xy().coords);
    assert!((starts.iter()).any(|start| (start - truth.torso.position()).norm() < 0.01));
    assert_eq!(truth.ball.position(), Vector2::new(4.0, 1.0));
}

#[test]
fn frames_come_late_with_the_time_they_were_taken_and_follow_the_light() {
    let images = Probe::<Image>::new();
    let plan = standing().with_camera().install(images.clone());
    let mut rig = plan.set("simulated_camera.latency", "0.1").start();
    let start = rig.handle().clock().now();
    rig.advance(1.01);
    let frames = images.take();
    assert_eq!(frames.len(), 27);
    for (count, image) in (1..).zip(&frames) {
        // The world moves in whole steps.
        let taken = (image.frame.taken - start).as_millis();
        assert!(
            taken.is_multiple_of(4) && taken.abs_diff(count * 100 / 3) <= 4,
            "{taken}"
        );
    }

    let dim = [("simulated_camera.light.level", "0.25".parse().unwrap())];
    Settings::of(rig.handle()).set("the test", dim).unwrap();
    rig.advance(0.04);
    let [before, after] = [&frames[26], &images.take()[0]].map(|image| {
        let greens = image.pixels().into_owned().into_iter();
        greens.map(|[_, green, _]| u32::from(green)).sum::<u32>() as f32
    });
    assert!((before / after - 2.0).abs() < 0.1, "{before} {after}");
}

#[test]
fn the_report_has_the_median_errors_of_the_robots_pose() {
    let plan = standing();
    let poses = plan.builder().emitter::<RobotPose>();
    let report = reported(plan, |rig| {
        for (error, seconds) in [(0.1, 0.4), (3.0, 0.4), (0.3, 0.2)] {
            let torso = rig.truth().torso;
            let (at, heading) = (torso.position(), torso.heading());
            poses.send(RobotPose {
                ground_to_field: Pose::new(at.x, at.y + error, heading - error),
                ..RobotPose::default()
            });
            rig.advance(seconds);
        }
    });
    let figure = |key: &str| report[key].as_f64().unwrap();
    assert!(
        (figure("localisation_error_m") - 0.3).abs() < 0.01,
        "{report}"
    );
    assert!((figure("heading_error_deg") - 17.2).abs() < 0.5, "{report}");
}

#[test]
fn the_readings_agree_with_the_truth_in_sign_and_scale() {
    let readings = Probe::<Readings>::new();
    let mut rig = standing().install(readings.clone()).start();
    rig.advance(1.0);
    let (read, truth) = (readings.take().pop().unwrap(), rig.truth());
    assert!((truth.angles[HeadPan] - 0.5).abs() < 0.02);
    for (joint, angle) in truth.angles.iter() {
        assert!((read.joints[joint].unwrap().angle - angle).abs() < 0.001);
    }
    let felt = rig.world(|world| world.readings(RobotId::FIRST));
    for (read, felt) in read.feet.iter().flatten().zip(felt.feet) {
        assert!((read.force - felt.force).abs() < 0.01);
        assert!((read.centre.unwrap() - felt.centre.unwrap()).norm() < 0.01);
    }
    assert!(read.feet.iter().all(Option::is_some));

    rig.push(1.5, 2.0);
    rig.advance(0.304);
    let (imu, torso) = (readings.take().pop().unwrap().imu, rig.truth().torso);
    let (imu, felt) = (
        imu.unwrap(),
        rig.world(|it| it.readings(RobotId::FIRST)).imu,
    );
    assert!(torso.angular_rate.norm() > 1.0);
    assert!((torso.pose * imu.angular_rate - torso.angular_rate).norm() < 0.2);
    assert!((imu.specific_force - felt.specific_force).norm() < 0.01);
}

#[test]
fn a_seed_gives_the_same_report_every_time_and_another_seed_does_not() {
    let report = |seed| reported(standing().seed(seed), |rig| rig.advance(0.75));
    let first = report(1);
    assert_eq!(first, report(1));
    assert_ne!(first["digest"], report(2)["digest"]);
    assert_eq!(first["simulated_s"], 0.75);
    assert_eq!(first["falls"], 0);
    assert_eq!(first["localisation_error_m"], Value::Null);
}

#[test]
fn the_report_has_the_way_the_falls_and_the_goals() {
    let report = reported(standing(), |rig| {
        rig.push(2.5, 0.0);
        rig.world(|world| world.roll_ball(Vector2::new(2.8, 0.0), Vector2::x()));
        rig.advance_until(2.0, |truth| truth.is_fallen).unwrap();
        for (x, y) in [(3.0, -2.0), (3.0, 2.0)] {
            rig.place(&Placement::new(Posture::Standing).at(x, y));
            rig.advance(0.2);
        }
    });
    let metres = |key: &str| report[key].as_f64().unwrap();
    assert!((metres("distance_m") - 5.0).abs() < 0.05, "{report}");
    assert!((metres("path_m") - 7.0).abs() < 0.05, "{report}");
    let counts = ["falls", "goals", "own_goals"].map(|key| report[key].as_u64());
    assert_eq!(counts, [1, 1, 0].map(Some));
}

#[test]
fn what_happens_while_the_plant_stops_is_no_part_of_the_run() {
    struct Slow;
    impl Reactor for Slow {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.delay_shutdown(Duration::from_secs(1));
        }
    }
    let report = reported(standing().install(Slow), |rig| {
        rig.advance(0.5);
        rig.world(|world| world.push(RobotId::FIRST, Vector3::x() * 3.0));
        rig.shut_down();
        assert!(rig.truth().is_fallen);
    });
    assert_eq!(
        (&report["simulated_s"], &report["falls"]),
        (&0.5.into(), &0.into())
    );
}

#[test]
fn without_a_simulator_only_the_digest_is_known() {
    let folder = folder_of(&[]);
    let path = folder.path().join("report.json");
    let report = RunReport::of_commands().written_to(&path).unwrap();
    standing().install(report).start().shut_down();
    let report: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let fields = report.as_object().unwrap().iter();
    let known: Vec<_> = fields.filter(|(_, value)| !value.is_null()).collect();
    // FNV-1a's published hash of nothing.
    assert_eq!(known, [(&"digest".into(), &"cbf29ce484222325".into())]);
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let refused = RunReport::of_simulation().written_to(Path::new("no/such/folder.json"));
    let error = refused.err().unwrap().to_string();
    assert!(error.starts_with("cannot write the report to no/such/folder.json: No such file"));
}

#[test]
fn a_disk_that_is_full_at_the_end_is_an_error() {
    let report = RunReport::of_simulation().written_to(Path::new("/dev/full"));
    let mut rig = standing().install(report.unwrap()).start();
    rig.shut_down();
    let outcome = rig.handle().service::<Outcome>().check();
    assert!(outcome.unwrap_err().to_string().contains("No space left"));
}

fn readers_of_the_truth(plant: &PowerPlant) -> Vec<String> {
    let truth = Node::message::<SimulatorTruth>();
    let reactors = plant.handle().graph().reactors.into_iter();
    let readers = reactors.filter(|reactor| {
        let of_reactions = reactor.reactions.iter().flat_map(|it| &it.edges);
        let mut edges = of_reactions.chain(&reactor.edges);
        edges.any(|edge| edge.node == truth && edge.relation != Relation::Emit)
    });
    readers.map(|reactor| reactor.name).collect()
}

#[test]
fn in_every_role_only_the_report_reads_the_truth() {
    let options = Options::default();
    let plant = options.install_platform(PowerPlant::builder()).unwrap();
    let plant = plant.install(Fidget).build().unwrap();
    assert_eq!(readers_of_the_truth(&plant), ["RunReport"]);

    let program = Role::augment_subcommands(clap::Command::new("darwin"));
    for name in program.get_subcommands().map(clap::Command::get_name) {
        let arguments = program.clone().try_get_matches_from(["darwin", name]);
        let role = Role::from_arg_matches(&arguments.unwrap()).unwrap();
        let mut readers = readers_of_the_truth(&role.inspect(&options).unwrap());
        readers.retain(|reader| !["RunReport", "Scoreboard"].contains(&reader.as_str()));
        assert!(readers.is_empty(), "in {name}, {readers:?} read the truth");
    }
}
