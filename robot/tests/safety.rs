//! What makes the robot sit down, and get up again.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use darwin::motion::Stability;
use darwin::platform::Drive::{self, *};
use darwin::platform::{CYCLE, Goal, Line, Readings, Resume, SITTING, ServoGoals};
use darwin::safety;
use darwin_body::{Joint, Joints};
use darwin_bus::board;
use darwin_bus::emulator::Emulator;
use nuclear_ros::config::Layers;
use nuclear_ros::director::{Provide, Providers, Root};
use nuclear_ros::{Emit, Message, PowerPlant, Priority, Probe, Reactions, Reactor, Trigger};

use crate::bench::{Bench, stance};

#[derive(Message)]
struct Bug;

/// A reactor that panics at each [`Bug`], in a reaction that does nothing else.
#[derive(Clone, Copy)]
enum Buggy {
    Planner,
    Skill,
    Driver,
    /// However urgent, it steers nothing.
    Onlooker,
}

struct Errand;

/// Requests and provides an [`Errand`], so that a [`Buggy`] need do only one.
struct Partner;

impl Reactor for Buggy {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::fail).priority(match self {
            Self::Onlooker => Priority::Realtime,
            _ => Priority::Normal,
        });
        match self {
            Self::Planner => _ = reactions.on(|_: &Self| Root::request(Errand)).startup(),
            Self::Skill => _ = reactions.provide(|_: &Self, _: Provide<Errand>| {}),
            Self::Driver => _ = reactions.on(|_: &Self, _: Trigger<Bug>| stance()),
            Self::Onlooker => _ = reactions.on(|_: &Self, _: Trigger<ServoGoals>| {}),
        }
    }
}

impl Buggy {
    fn fail(&self, _: Trigger<Bug>) {
        panic!("a bug, as the test asked");
    }
}

impl Reactor for Partner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self| Root::request(Errand)).startup();
        reactions.provide(|_: &Self, _: Provide<Errand>| {});
    }
}

struct Ends {
    bug: Emit<Bug>,
    stability: Emit<Stability>,
    resume: Emit<Resume>,
}

fn stand(bench: &mut Bench) {
    bench.goals.send(stance());
}

fn standing(buggy: Buggy) -> (Bench, Ends) {
    let mut ends = None;
    let mut bench = Bench::new(|plant, line| {
        ends = Some(Ends {
            bug: plant.emitter(),
            stability: plant.emitter(),
            resume: plant.emitter(),
        });
        safety::install(plant, line).install(buggy).install(Partner)
    });
    bench.run_with(1.0, stand);
    assert_eq!(bench.drives(), [Active]);
    (bench, ends.unwrap())
}

fn seconds_to_stop(bench: &mut Bench, mut each: impl FnMut(&mut Bench, f32)) -> f32 {
    bench.plant.handle().shutdown();
    let mut seconds = 0.0;
    while !bench.plant.is_stopped() {
        each(bench, seconds);
        bench.cycle();
        seconds += CYCLE.as_secs_f32();
    }
    seconds
}

#[test]
fn a_shutdown_waits_for_a_stand_but_not_for_long() {
    for (stands_after, stops_after) in [(0.0, 2.0), (0.7, 2.7), (f32::INFINITY, 3.9)] {
        let (mut bench, ends) = standing(Buggy::Driver);
        let seconds = seconds_to_stop(&mut bench, |bench, seconds| {
            stand(bench);
            ends.stability.send(match seconds < stands_after {
                true => Stability::Walking,
                false => Stability::Standing,
            });
        });
        assert!((seconds - stops_after).abs() < 0.05, "{seconds} s");
        bench.assert_relaxed_in(&SITTING);
    }
}

#[test]
fn a_shutdown_without_a_bus_ends_within_four_seconds() {
    let (mut bench, _) = standing(Buggy::Driver);
    bench.bus().set_plugged(false);
    assert!(seconds_to_stop(&mut bench, |_, _| {}) < 4.0);
}

#[test]
fn a_panic_in_the_control_loop_parks_until_start_is_pressed() {
    let (mut bench, ends) = standing(Buggy::Driver);
    ends.bug.send(Bug);
    bench.run_with(5.0, stand);
    assert_eq!(bench.drives(), [Parking, Parked]);
    bench.assert_relaxed_in(&SITTING);

    ends.resume.send(Resume);
    bench.run(3.0);
    assert_eq!(bench.drives(), [Active, Parking, Parked]);

    bench.bus().sense_board(board::Reading {
        start: true,
        ..Default::default()
    });
    bench.run_with(1.0, stand);
    assert_eq!(bench.drives(), [Active]);
}

#[test]
fn a_panic_parks_only_if_its_reactor_steers_the_robot() {
    for (buggy, drives) in [
        (Buggy::Planner, &[Parking][..]),
        (Buggy::Skill, &[Parking]),
        (Buggy::Onlooker, &[]),
    ] {
        let (mut bench, ends) = standing(buggy);
        ends.bug.send(Bug);
        bench.run_with(1.0, stand);
        assert_eq!(bench.drives(), drives);
    }
}

#[test]
fn a_stall_parks_until_goals_have_come_again_for_a_while() {
    let (mut bench, _) = standing(Buggy::Driver);
    bench.run(0.2);
    bench.run_with(0.1, stand);
    assert_eq!(bench.drives(), [], "a hand-over is no stall");
    bench.run(0.3);
    assert_eq!(bench.drives(), [Parking]);
    bench.run(5.0);
    bench.run_with(0.9, stand);
    assert_eq!(bench.drives(), [Parked]);
    bench.assert_relaxed_in(&SITTING);
    bench.run_with(0.2, stand);
    assert_eq!(bench.drives(), [Active]);
}

#[test]
fn goals_for_the_head_alone_or_that_are_not_numbers_are_a_stall() {
    let mut head = ServoGoals::default();
    head.0[Joint::HeadPan] = Some(Goal::at(0.0));
    for goals in [head, ServoGoals(Joints([Some(Goal::at(f32::NAN)); 20]))] {
        let (mut bench, _) = standing(Buggy::Driver);
        bench.run_with(0.3, |bench| bench.goals.send(goals.clone()));
        assert_eq!(bench.drives(), [Parking]);
    }
}

#[test]
fn the_first_goals_are_awaited_for_five_seconds() {
    let mut bench = Bench::new(safety::install);
    bench.run(5.0);
    assert_eq!(bench.drives(), [Active]);
    bench.run(0.5);
    assert_eq!(bench.drives(), [Parking]);
}

#[test]
fn with_stale_sensors_the_robot_sits_blind_and_resumes_when_they_are_back() {
    let (mut bench, _) = standing(Buggy::Driver);
    bench.bus().set_dead(board::ID, true);
    bench.run_with(4.0, stand);
    assert_eq!(bench.drives(), [Parking, Parked]);
    bench.assert_relaxed_in(&SITTING);
    // It cannot know that it was heard, so it sits once more.
    bench.bus().set_dead(board::ID, false);
    bench.run_with(2.5, stand);
    assert_eq!(bench.drives(), [Parking, Parked, Active]);
}

#[test]
fn reset_parks_and_then_resumes() {
    let (mut bench, _) = standing(Buggy::Driver);
    bench.bus().press_reset();
    bench.run_with(3.0, stand);
    assert_eq!(bench.drives(), [Parking, Parked, Active]);
}

#[test]
fn a_dead_servo_and_a_noisy_line_do_not_park() {
    let (mut bench, _) = standing(Buggy::Driver);
    bench.bus().set_dead(Joint::RightShoulderPitch.id(), true);
    bench.bus().spoil_at_random(0.02, 1);
    bench.run_with(5.0, stand);
    assert_eq!(bench.drives(), []);
}

/// Stands, until a [`Bug`] blocks the worker that it runs on.
struct Blocker(Mutex<mpsc::Receiver<()>>);

impl Reactor for Blocker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self, _: Trigger<Readings>| stance());
        reactions.on(Self::block);
    }
}

impl Blocker {
    fn block(&self, _: Trigger<Bug>) {
        _ = self.0.lock().unwrap().recv();
    }
}

/// This needs real threads, so it waits for conditions.
#[test]
fn the_robot_is_parked_while_every_default_worker_is_stuck() {
    let emulator = Arc::new(Mutex::new(Emulator::new()));
    let (unblock, blocked) = mpsc::channel();
    let drives = Probe::<Drive>::new();
    let plant = PowerPlant::builder()
        .provide(Layers::empty())
        .workers(1)
        .without_signals();
    let bug = plant.emitter();
    let plant = safety::install(plant, Line::over(emulator.clone()))
        .install(Blocker(Mutex::new(blocked)))
        .install(drives.clone());
    let plant = plant.build().unwrap();
    let handle = plant.handle().clone();
    let running = std::thread::spawn(|| plant.run());

    let wait_for_torque = |on| {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let mut bus = emulator.lock().unwrap();
            bus.advance(Duration::from_secs(1));
            if Joint::ALL
                .iter()
                .all(|it| bus.drive(it.id()).torque_on == on)
            {
                break;
            }
            drop(bus);
            assert!(Instant::now() < deadline, "the torque never became {on}");
            std::thread::sleep(CYCLE);
        }
    };
    wait_for_torque(true);
    // Lying, it has no need to take the time to sit.
    let accelerometer = [512, 384, 512];
    (emulator.lock().unwrap()).sense_board(board::Reading {
        accelerometer,
        ..Default::default()
    });
    bug.send(Bug);
    wait_for_torque(false);

    drop(unblock);
    handle.shutdown();
    running.join().unwrap().unwrap();
    assert!(drives.take().iter().any(|drive| **drive == Parked));
}
