//! The maker's own motions, as an outside check of the loader and of the simulator.

use std::path::PathBuf;

use darwin::motion::Stability::*;
use darwin::motion::script::{MotionFile, Player, Script};
use darwin::platform::{CYCLE, Goal};
use darwin_body::{Body, Joint, Mounting, Side};
use darwin_simulator::{Command, Placement, Posture, Settings, World};
use nuclear_ros::Time;

use crate::athlete::{Athlete, tee_up};
use crate::rig::{Plan, Rig};
use crate::seeds::seeds;

fn data(name: &str) -> PathBuf {
    let data = std::env::var_os("NUCLEAR_ROS_TEST_DATA").expect("NUCLEAR_ROS_TEST_DATA is not set");
    PathBuf::from(data)
        .join("darwin-op-stock-motions")
        .join(name)
}

fn file() -> MotionFile {
    MotionFile::read(&data("motion_4096.bin")).unwrap()
}

fn playing(plan: Plan, script: &str, page: u8) -> Plan {
    let file = serde_json::to_string(&data("motion_4096.bin")).unwrap();
    plan.set(&format!("scripts.{script}.stock.file"), &file)
        .set(&format!("scripts.{script}.stock.page"), &page.to_string())
}

#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn the_loader_agrees_with_the_published_keyframes() {
    type Row = (u8, String, usize, f32, f32, [u16; 20]);
    let rows = csv::Reader::from_path(data("keyframes.csv")).unwrap();
    let rows = rows
        .into_records()
        .map(|row| row.unwrap().deserialize(None));
    let rows: Vec<Row> = rows.map(Result::unwrap).collect();
    assert_eq!(rows.len(), 30);

    let file = file();
    for (page, name, step, move_ms, pause_ms, counts) in &rows {
        let script = file.script(*page).unwrap();
        let steps = rows.iter().filter(|row| row.0 == *page).count();
        assert_eq!(script.frames().len(), steps, "{name}");
        let frame = &script.frames()[*step];
        let times = [frame.seconds, frame.pause].map(|seconds| (seconds * 1e3).round());
        assert_eq!(times, [*move_ms, *pause_ms], "{name} {step}");
        for (joint, &count) in Joint::ALL.into_iter().zip(counts) {
            let angle = Body::darwin().hinges[joint].clamp(Mounting::NOMINAL.angle(joint, count));
            assert_eq!(frame.angles[joint], Some(angle), "{name} {step} {joint}");
        }
    }
    let playable = (0..=255).filter(|&page| file.script(page).is_ok());
    assert_eq!(playable.count(), 45);
}

/// Whether one run of `script`, with no second try, leaves the robot standing.
fn gets_up(script: Script, posture: Posture, seed: u64) -> bool {
    let mut world = World::new(&Settings::default(), seed);
    let robot = world.add_robot(&Placement::new(posture));
    world.advance(CYCLE * 60);
    let mut player = Player::new(script, Time::default(), &world.truth(robot).angles);
    for now in (0..700).map(|cycle| Time::default() + CYCLE * cycle) {
        for (joint, goal) in player.goals(now, &world.truth(robot).angles).iter() {
            let command = match *goal {
                Goal::Reach { angle, stiffness } => Some(Command {
                    stiffness,
                    ..Command::to(angle)
                }),
                Goal::Relax => None,
            };
            world.command(robot, joint, command);
        }
        world.advance(CYCLE);
    }
    let torso = world.truth(robot).torso;
    torso.height() > 0.29 && torso.tilt() < 25f32.to_radians()
}

#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn the_get_up_from_the_front_works_unchanged() {
    for seed in seeds(0..2) {
        let plan = Rig::plan(Posture::OnFront).seed(seed);
        let mut robot = Athlete::start(playing(plan, "get_up.front", 10));
        // Only the maker's is this quick, and there is no time for a second try.
        let taken = robot.wait_for(Standing, 4.3);
        println!("seed {seed}: up in {taken:.1?} s");
        assert!(taken.is_some() && robot.is_up());
    }
}

/// Unchanged, it can tip over the hands onto the head in simulation.
#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn the_get_up_from_the_back_works_with_its_hips_less_bent() {
    let stock = file().script(11).unwrap();
    let mut frames = stock.frames().to_vec();
    for frame in &mut frames[..2] {
        for hip in [Joint::LeftHipPitch, Joint::RightHipPitch] {
            frame.angles[hip] = frame.angles[hip].map(|angle| angle + 30f32.to_radians());
        }
    }
    let eased = Script::new(frames).unwrap();
    for seed in seeds(0..2) {
        let [stock, eased] = [&stock, &eased].map(|it| gets_up(it.clone(), Posture::OnBack, seed));
        println!("seed {seed}: unchanged {stock}, with the hips less bent {eased}");
        assert!(eased);
    }
}

#[test]
#[ignore = "needs NUCLEAR_ROS_TEST_DATA"]
fn both_kicks_work_unchanged() {
    for seed in seeds(0..2) {
        let foot = Side::BOTH[seed as usize % 2];
        let plan = playing(Rig::plan(Posture::Standing).seed(seed), "kick.right", 12);
        let mut robot = Athlete::standing(playing(plan, "kick.left", 13));
        let tee = tee_up(&robot, 0.125, 0.045 * foot.sign());
        robot.kick(Some(foot));
        let taken = robot
            .wait_for(Standing, 1.7)
            .expect("the maker's takes 1.66 s");
        robot.advance_until(8.0, |truth| truth.ball.velocity.norm() < 0.03);
        let distance = (robot.truth().ball.position() - tee.coords).norm();
        println!("seed {seed}, {foot:?}: {distance:.2} m, in {taken:.2} s");
        assert!(distance > 1.2 && robot.is_up());
        assert_eq!(robot.history(), [Down, Standing, Committed, Standing]);
    }
}
