//! Sensing and gaze on the simulated robot, against the truth. `--nocapture` shows the figures.

use darwin::motion;
use darwin::motion::planning::{LookAhead, StraightWalker};
use darwin::sensing::{Sensing, Sensors};
use darwin_simulator::{Posture, Truth};
use nalgebra::{Rotation2, Vector3};
use nuclear_ros::Probe;

use crate::rig::{Plan, Rig};
use crate::seeds::seeds;

/// Each cycle's estimate with the truth.
fn record(plan: Plan, seconds: f32) -> Vec<(Sensors, Truth)> {
    let probe = Probe::<Sensors>::new();
    let plan = plan.install(Sensing::default()).with(motion::install);
    let mut cycles = Vec::new();
    let mut rig = plan.install(probe.clone()).start();
    rig.watch(seconds, |truth| {
        let sensors = probe.take().pop();
        cycles.extend(sensors.map(|it| (Sensors::clone(&it), truth.clone())));
    });
    cycles
}

/// The cycles of a walk straight ahead, once it is up to speed.
fn walk(seed: u64, stabilise: bool) -> Vec<(Sensors, Truth)> {
    let plan = Rig::plan(Posture::Standing).seed(seed);
    let plan = plan.set("look.stabilise", &stabilise.to_string());
    let mut cycles = record(plan.install(StraightWalker).install(LookAhead), 10.0);
    cycles.retain(|(_, truth)| truth.time.as_secs() >= 4);
    cycles
}

/// In degrees.
fn worst_tilt_error(cycles: &[(Sensors, Truth)]) -> f32 {
    let errors = cycles.iter().map(|(sensors, truth)| {
        let up = truth.torso.pose.inverse_transform_vector(&Vector3::z());
        sensors.up().angle(&up).to_degrees()
    });
    errors.reduce(f32::max).unwrap()
}

#[test]
fn tilt_and_odometry_follow_a_walk() {
    for seed in seeds(0..1) {
        let cycles = walk(seed, true);
        let ((from, true_from), (to, true_to)) = (&cycles[0], cycles.last().unwrap());
        let travel = to.torso_to_odometry.position() - from.torso_to_odometry.position();
        let true_travel = true_to.torso.position() - true_from.torso.position();
        let to_field = Rotation2::new(true_from.torso.heading() - from.heading());
        let drift = (to_field * travel.xy() - true_travel).norm() / true_travel.norm();
        let tilt = worst_tilt_error(&cycles);
        println!(
            "seed {seed}: tilt {tilt:.2}°, odometry {:.1}%",
            100.0 * drift
        );
        assert!(true_travel.norm() > 1.0 && tilt < 2.0 && drift < 0.15);
    }
}

#[test]
fn tilt_is_right_through_a_get_up() {
    for seed in seeds(0..1) {
        for posture in [Posture::OnFront, Posture::OnBack] {
            let cycles = record(Rig::plan(posture).seed(seed), 8.0);
            let tilt = worst_tilt_error(&cycles);
            println!("seed {seed}, {posture:?}: tilt {tilt:.2}°");
            let (sensors, truth) = cycles.last().unwrap();
            assert!(tilt < 5.0 && !truth.is_fallen && sensors.support.is_some());
            assert!((sensors.torso_to_odometry.position().z - truth.torso.height()).abs() < 0.01);
        }
    }
}

#[test]
fn stabilising_halves_the_rate_at_which_the_line_of_sight_turns() {
    for seed in seeds(0..1) {
        let [loose, steady] = [false, true].map(|stabilise| {
            let cycles = walk(seed, stabilise);
            let squares = cycles.iter().map(|(_, Truth { camera, .. })| {
                let rate = camera.pose.inverse_transform_vector(&camera.angular_rate);
                rate.component_mul(&rate) / cycles.len() as f32
            });
            (squares.sum::<Vector3<f32>>()).map(|square| square.sqrt().to_degrees())
        });
        println!("seed {seed}: roll, pitch and yaw of {loose:.1?} become {steady:.1?} °/s");
        assert!(steady.yz().norm() < loose.yz().norm() / 2.0);
    }
}
