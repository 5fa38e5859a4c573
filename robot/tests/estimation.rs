//! Sensing, on readings that are made up so that the right answer is known.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use darwin::platform::{FootLoad, Imu, JointReading, Readings};
use darwin::sensing::{Estimator, Freshness, SensingSettings, Sensors};
use darwin_body::{Body, Joint, Joints, STANCE, Side, Transform, Vector};
use nalgebra::{UnitQuaternion, Vector3};
use nuclear_ros::Interpolate;

const CYCLE: Duration = Duration::from_millis(8);
const LEAN: f32 = 0.225;

#[derive(Default)]
struct Bench {
    estimator: Estimator,
    settings: SensingSettings,
    readings: Readings,
}

impl Bench {
    /// A robot in the stance, at rest with this roll and pitch.
    fn at_rest(roll: f32, pitch: f32) -> Self {
        let mut bench = Self::default();
        bench.bend(&STANCE);
        bench.tip(roll, pitch);
        bench
    }

    fn bend(&mut self, angles: &Joints<f32>) {
        self.readings.joints = Joints(angles.0.map(|angle| {
            Some(JointReading {
                angle,
                ..JointReading::default()
            })
        }));
    }

    fn tip(&mut self, roll: f32, pitch: f32) {
        let orientation = UnitQuaternion::from_euler_angles(roll, pitch, 0.0);
        self.imu().specific_force = orientation.inverse() * Vector3::z() * 9.81;
    }

    fn imu(&mut self) -> &mut Imu {
        self.readings.imu.get_or_insert_default()
    }

    fn cycle(&mut self) -> Option<Sensors> {
        self.readings.read_at += CYCLE;
        self.estimator.update(&self.readings, &self.settings)
    }

    fn run(&mut self, seconds: f32) -> Option<Sensors> {
        let cycles = (seconds / CYCLE.as_secs_f32()) as usize;
        (0..cycles).fold(None, |_, _| self.cycle())
    }

    fn tilt_error(&mut self, sensors: &Sensors) -> f32 {
        sensors.up().angle(&self.imu().specific_force)
    }
}

#[test]
fn the_first_cycle_has_the_right_tilt_in_any_pose() {
    for roll in [0.0, 0.3, FRAC_PI_2, -FRAC_PI_2] {
        for pitch in [0.0, LEAN, FRAC_PI_2, -FRAC_PI_2, PI] {
            let mut bench = Bench::at_rest(roll, pitch);
            let sensors = bench.cycle().unwrap();
            assert!(bench.tilt_error(&sensors) < 1e-3, "{roll} {pitch}");
        }
    }
}

#[test]
fn a_standing_robot_has_its_soles_on_the_ground_and_a_lying_one_has_no_support() {
    let standing = Bench::at_rest(0.0, LEAN).cycle().unwrap();
    let sole = Body::darwin().posture(&STANCE).sole_to_torso(Side::Right);
    assert!((standing.torso_to_odometry * sole).position().z.abs() < 1e-3);
    assert!((standing.pitch() - LEAN).abs() < 1e-3 && standing.support.is_some());

    let lying = Bench::at_rest(0.0, -FRAC_PI_2).cycle().unwrap();
    assert!((lying.torso_to_odometry.position().z - 0.08).abs() < 0.02);
    assert_eq!(lying.support, None);
}

#[test]
fn the_gyros_bias_is_learnt_at_rest_even_lying_down() {
    for pitch in [LEAN, FRAC_PI_2] {
        let mut bench = Bench::at_rest(0.0, pitch);
        bench.imu().angular_rate = Vector3::new(0.06, -0.12, 0.06);
        let (early, late) = (bench.run(2.0).unwrap(), bench.run(10.0).unwrap());
        assert!(early.angular_rate.norm() < 2e-3);
        assert!((late.heading() - early.heading()).abs() < 5e-3);
        assert!(bench.tilt_error(&late) < 2e-3);
    }
}

#[test]
fn a_steady_turn_is_not_taken_for_bias() {
    let mut bench = Bench::at_rest(0.0, 0.0);
    bench.run(1.0);
    bench.imu().angular_rate.z = 0.5;
    assert!((bench.run(4.0).unwrap().heading() - 2.0).abs() < 0.05);
}

#[test]
fn a_fall_that_the_gyro_missed_is_put_right() {
    let mut bench = Bench::at_rest(0.0, LEAN);
    bench.run(1.0);
    let imu = bench.readings.imu.take();
    assert!(bench.run(1.0).is_none());
    bench.readings.imu = imu;
    bench.tip(0.0, FRAC_PI_2);
    let after_a_gap = bench.cycle().unwrap();
    assert!(bench.tilt_error(&after_a_gap) < 0.01);

    bench.run(1.0);
    bench.tip(0.0, -FRAC_PI_2);
    let with_no_gap = bench.run(1.5).unwrap();
    assert!(bench.tilt_error(&with_no_gap) < 0.03);
}

#[test]
fn a_failed_read_keeps_the_last_angle() {
    let mut bench = Bench::at_rest(0.0, LEAN);
    bench.bend(&Joints([0.1; 20]));
    bench.cycle();
    bench.readings.joints[Joint::LeftKnee] = None;
    let sensors = bench.run(1.0).unwrap();
    assert_eq!(sensors.angles[Joint::LeftKnee], 0.1);
    assert_eq!(sensors.freshness[Joint::LeftKnee], Freshness::Held);
}

#[test]
fn the_robot_goes_on_without_an_elbow_but_not_without_a_knee() {
    let mut bench = Bench::at_rest(0.0, LEAN);
    bench.readings.joints[Joint::LeftElbow] = None;
    assert!(bench.run(0.4).is_none());
    let sensors = bench.run(0.2).unwrap();
    assert_eq!(sensors.freshness[Joint::LeftElbow], Freshness::Unknown);

    let mut bench = Bench::at_rest(0.0, LEAN);
    bench.readings.joints[Joint::LeftKnee] = None;
    assert!(bench.run(2.0).is_none());
    bench.bend(&STANCE);
    assert!(bench.cycle().is_some());
}

#[test]
fn without_foot_sensors_the_lower_foot_is_the_support() {
    let body = Body::darwin();
    let mut bench = Bench::at_rest(0.0, LEAN);
    for lifted in Side::BOTH {
        let sole = body.posture(&STANCE).sole_to_torso(lifted);
        let position = sole.position() + Vector::new(0.0, 0.0, 0.01);
        let leg = body.leg_angles(lifted, Transform::new(position, sole.orientation()));
        let mut angles = STANCE;
        for (&joint, angle) in lifted.leg().iter().zip(leg.unwrap()) {
            angles[joint] = angle;
        }
        bench.bend(&angles);
        assert_eq!(bench.cycle().unwrap().support, Some(lifted.other()));
    }
}

#[test]
fn with_foot_sensors_the_loaded_foot_is_the_support() {
    let mut bench = Bench::at_rest(0.0, LEAN);
    for (forces, support) in [
        ([5.0, 24.0], Some(Side::Right)),
        ([15.0, 14.0], Some(Side::Right)),
        ([24.0, 5.0], Some(Side::Left)),
        ([0.0, 0.0], None),
    ] {
        let centre = None;
        bench.readings.feet = forces.map(|force| Some(FootLoad { force, centre }));
        assert_eq!(bench.cycle().unwrap().support, support);
    }
}

#[test]
fn sensors_blend_for_a_frame_between_two_cycles() {
    let earlier = Bench::at_rest(0.0, 0.1).cycle().unwrap();
    let mut later = Bench::at_rest(0.0, 0.5).cycle().unwrap();
    later.time = earlier.time + CYCLE;
    later.angles[Joint::HeadPan] = 0.4;
    let between = earlier.interpolate(&later, 0.25);
    assert_eq!(between.time, earlier.time + CYCLE / 4);
    assert!((between.pitch() - 0.2).abs() < 1e-4);
    assert!((between.angles[Joint::HeadPan] - 0.1).abs() < 1e-6);
}
