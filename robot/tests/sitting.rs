//! Sitting down, under physics.

use darwin::motion::planning::StraightWalker;
use darwin::motion::{self, Stability};
use darwin::platform::Park;
use darwin::sensing::Sensing;
use darwin_body::Joint;
use darwin_simulator::{Posture, Truth};
use nuclear_ros::{Emit, Probe};

use crate::rig::Rig;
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
    rig.world(|world| world.advance(std::time::Duration::from_secs(3)));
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

#[test]
fn after_reset_the_robot_gets_up_and_walks_on() {
    let (mut rig, ..) = walking(0);
    rig.bus(|bus| bus.press_reset());
    rig.advance(3.0);
    let stopped = rig.truth().torso.position();
    let walks = |truth: &Truth| !truth.is_fallen && (truth.torso.position() - stopped).norm() > 0.7;
    assert!(rig.advance_until(20.0, walks).is_some());
}
