//! Sitting down, under physics.

use std::time::Duration;

use darwin::motion::planning::StraightWalker;
use darwin::motion::skill::Kick;
use darwin::motion::{self, Stability};
use darwin::platform::{Line, Park, Resume, ServoBus, ServoGoals, Simulator};
use darwin::safety;
use darwin::sensing::Sensing;
use darwin_body::{Joint, Side};
use darwin_simulator::{Pace, Posture, RobotId, Truth};
use nuclear_ros::config::Layers;
use nuclear_ros::director::{Root, Task};
use nuclear_ros::{Emit, Message, PowerPlant, Probe, Reactions, Reactor, Time, Trigger};

use crate::rig::{Plan, Rig};
use crate::seeds::seeds;

pub(crate) fn is_seated(truth: &Truth) -> bool {
    let folded = |knee| truth.angles[knee] > 125f32.to_radians();
    folded(Joint::LeftKnee) && folded(Joint::RightKnee) && truth.torso.tilt() < 30f32.to_radians()
}

/// At full speed.
fn walking(seed: u64) -> (Rig, Emit<Park>, Probe<Stability>) {
    let stability = Probe::new();
    let plan = Rig::plan(Posture::Standing).seed(seed).with_safety();
    let plan = plan.install(Sensing::default()).with(motion::install);
    let plan = plan.install(StraightWalker).install(stability.clone());
    let park = plan.builder().emitter();
    let mut rig = plan.start();
    let reached = rig.advance_until(15.0, |truth| truth.torso.position().x > 0.5);
    assert!(reached.is_some());
    (rig, park, stability)
}

#[track_caller]
fn assert_rests_relaxed(rig: &Rig, what: &str) {
    assert!((1..=20).all(|id| !rig.bus(|bus| bus.drive(id).torque_on)));
    rig.world(|world| world.advance(Duration::from_secs(3)));
    let truth = rig.truth();
    let (tilt, rate) = (truth.torso.tilt(), truth.torso.angular_rate.norm());
    assert!(
        is_seated(&truth) && rate < 0.02,
        "{what}: tilt {tilt}, rate {rate}"
    );
    assert_eq!(truth.falls, 0, "{what}");
}

#[test]
fn a_walking_robot_stops_sits_and_relaxes_in_under_four_seconds() {
    let (mut rig, _, stability) = walking(0);
    stability.take();
    let seconds = rig.shut_down();
    assert!(seconds < 4.0, "{seconds} s");
    assert_eq!(*stability.take()[0], Stability::Standing);
    assert_rests_relaxed(&rig, "shut down");
}

fn park_in_mid_stride(seed: u64, delay: f32) {
    let (mut rig, park, _) = walking(seed);
    rig.advance(delay);
    park.send(Park);
    rig.advance(2.1);
    assert_rests_relaxed(&rig, &format!("seed {seed}, {delay} s later"));
}

#[test]
fn a_robot_that_is_parked_in_mid_stride_stays_upright() {
    for seed in seeds(0..3) {
        park_in_mid_stride(seed, 0.088 * seed as f32);
    }
}

/// A second plant does as the guardian does: it opens the bus anew, knowing nothing, and parks.
#[test]
fn a_robot_whose_program_dies_in_mid_stride_is_seated_by_another() {
    for seed in seeds(0..2) {
        let empty = || PowerPlant::builder().provide(Layers::empty());
        let simulator = Simulator::new(seed);
        let simulation = simulator.simulation();
        let program = safety::install(empty(), simulator.line()).install(simulator);
        let program = motion::install(program).install(Sensing::default());
        let mut program = program.install(StraightWalker).stepped().unwrap();
        program.advance(Duration::from_millis(4000 + 88 * (seed % 6)));

        let port = simulation.port(RobotId::FIRST);
        let guardian = empty().install(ServoBus::new(Line::over(port)));
        guardian.emitter::<ServoGoals>();
        guardian.emitter::<Resume>();
        guardian.emitter().send(Park);
        let mut guardian = guardian.stepped().unwrap();
        let clock = guardian.handle().clock().clone();
        simulation.follow(Pace::Virtual, move || clock.now() - Time::ZERO);
        guardian.advance(Duration::from_secs(3));
        let truth = simulation.with_world(|world| world.truth(RobotId::FIRST));
        assert!(is_seated(&truth) && truth.falls == 0, "seed {seed}");
    }
}

#[derive(Message)]
struct KickNow(Side);

struct Striker;

impl Reactor for Striker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self, order: Trigger<KickNow>| {
            Root::with(Task::new(Kick { foot: order.0 }).priority(1))
        });
    }
}

/// Standing, or walking if `change` makes it.
fn striker(seed: u64, change: impl FnOnce(Plan) -> Plan) -> (Rig, Emit<KickNow>, Probe<Stability>) {
    let stability = Probe::new();
    let plan = Rig::plan(Posture::Standing).seed(seed).with_safety();
    let plan = plan.install(Sensing::default()).with(motion::install);
    let plan = change(plan.install(Striker).install(stability.clone()));
    let kick = plan.builder().emitter();
    let mut rig = plan.start();
    rig.advance(1.5);
    (rig, kick, stability)
}

#[test]
fn a_shutdown_early_in_a_kick_waits_for_the_foot_to_come_down() {
    for seed in seeds(0..2) {
        let (mut rig, kick, stability) = striker(seed, |plan| plan);
        kick.send(KickNow(Side::BOTH[seed as usize % 2]));
        rig.advance(0.008 + 0.064 * seed as f32);
        assert_eq!(**stability.take().last().unwrap(), Stability::Committed);
        let seconds = rig.shut_down();
        assert!(seconds < 4.0, "{seconds} s");
        assert_rests_relaxed(&rig, &format!("seed {seed}"));
    }
}

#[test]
fn a_kick_that_still_waits_for_a_stand_at_a_shutdown_never_begins() {
    let (mut rig, kick, stability) = striker(0, |plan| plan.install(StraightWalker));
    kick.send(KickNow(Side::Left));
    rig.advance(0.1);
    rig.shut_down();
    assert!(
        stability
            .take()
            .iter()
            .all(|it| **it != Stability::Committed)
    );
    assert_rests_relaxed(&rig, "shut down");
}

#[test]
fn after_reset_the_robot_gets_up_and_walks_on() {
    let (mut rig, ..) = walking(0);
    rig.bus(|bus| bus.press_reset());
    rig.advance(3.0);
    let stopped = rig.truth().torso.position();
    let walks = |truth: &Truth| !truth.is_fallen && (truth.torso.position() - stopped).norm() > 0.7;
    assert!(rig.advance_until(20.0, walks).is_some());
}
