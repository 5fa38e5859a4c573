//! One cycle of sensing.

use std::time::Duration;

use darwin_body::frame::Odometry;
use darwin_body::{Body, Point, Posture, Rotation, Side, Transform, Vector};
use nalgebra::Vector3;
use nuclear_ros::Time;

use super::footing::Footing;
use super::inertial::InertialFilter;
use super::joints::JointTracker;
use super::rest::RestDetector;
use super::{SensingSettings, Sensors};
use crate::platform::{Imu, Readings};

/// After a longer silence the robot may have turned any way, so the tilt starts afresh.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// At rest, a tilt that is further than this from the accelerometer's, in radians, starts afresh.
const LOST: f32 = 0.15;

/// Follows the body's state from one cycle's readings to the next.
pub struct Estimator {
    body: &'static Body,
    joints: JointTracker,
    torso: Option<TorsoTracker>,
}

struct TorsoTracker {
    time: Time,
    filter: InertialFilter,
    rest: RestDetector,
    footing: Footing,
    position: Point<Odometry>,
}

/// What is known of one cycle before it is filtered.
struct Cycle<'a> {
    body: &'a Body,
    readings: &'a Readings,
    imu: &'a Imu,
    joints: &'a JointTracker,
    posture: Posture<'a>,
}

impl Default for Estimator {
    fn default() -> Self {
        Self {
            body: Body::darwin(),
            joints: JointTracker::default(),
            torso: None,
        }
    }
}

impl Estimator {
    /// Takes the next cycle. It gives nothing if the IMU was not read, or until the joints have been.
    pub fn update(&mut self, readings: &Readings, settings: &SensingSettings) -> Option<Sensors> {
        self.joints.update(readings);
        let imu = readings.imu.as_ref().filter(|_| self.joints.suffices())?;
        let cycle = Cycle {
            body: self.body,
            readings,
            imu,
            joints: &self.joints,
            posture: self.body.posture(&self.joints.angles),
        };
        let torso = (self.torso).get_or_insert_with(|| TorsoTracker::new(&cycle, settings));
        torso.advance(&cycle, settings);
        Some(torso.sensors(&cycle))
    }
}

impl Cycle<'_> {
    fn footing(&self, filter: &InertialFilter, last_foot: Side) -> Footing {
        let orientation = Rotation::from_raw(filter.orientation);
        let loads = &self.readings.feet;
        Footing::new(self.body, &self.posture, orientation, loads, last_foot)
    }
}

impl TorsoTracker {
    fn new(cycle: &Cycle, settings: &SensingSettings) -> Self {
        let filter = InertialFilter::new(cycle.imu, settings);
        Self {
            time: cycle.readings.read_at,
            rest: RestDetector::new(cycle.imu),
            footing: cycle.footing(&filter, Side::Left),
            position: Point::default(),
            filter,
        }
    }

    fn advance(&mut self, cycle: &Cycle, settings: &SensingSettings) {
        let (then, now) = (self.time, cycle.readings.read_at);
        self.time = now;
        if now < then || now > then + LONGEST_GAP {
            self.filter.level(cycle.imu);
            self.rest = RestDetector::new(cycle.imu);
            self.footing = cycle.footing(&self.filter, self.footing.foot);
        } else if now > then {
            self.step(cycle, now.abs_diff(then).as_secs_f32(), settings);
        }
        self.position = Point::new(self.position.x, self.position.y, self.footing.height);
    }

    fn step(&mut self, cycle: &Cycle, seconds: f32, settings: &SensingSettings) {
        let (filter, imu) = (&mut self.filter, cycle.imu);
        let before = filter.orientation;
        filter.predict(imu, seconds, settings);

        let footing = cycle.footing(filter, self.footing.foot);
        let travel = |now, point| footing.travel(&self.footing, [before, now], point);
        let error = match footing.is_bearing {
            true => settings.leg_velocity_error,
            false => settings.fallen_velocity_error,
        };
        let velocity = travel(filter.orientation, cycle.body.imu).raw() / seconds;
        let twist = footing.twist(&self.footing, [before, filter.orientation]);
        filter.observe_velocity(velocity, error);

        if self.rest.update(imu, &cycle.joints.speeds, seconds) {
            filter.observe_rest(imu, settings);
            if (filter.orientation * imu.specific_force).angle(&Vector3::z()) > LOST {
                filter.level(imu);
            }
        } else if footing.is_bearing {
            filter.observe_foot_turn(twist / seconds, settings.foot_turn_error);
        }
        self.position = self.position + travel(filter.orientation, Vector3::zeros());
        self.footing = footing;
    }

    fn sensors(&self, cycle: &Cycle) -> Sensors {
        let filter = &self.filter;
        let rate = cycle.imu.angular_rate - filter.gyro_bias;
        let velocity = filter.velocity - filter.orientation * rate.cross(&cycle.body.imu);
        let pose = Transform::new(self.position, Rotation::from_raw(filter.orientation));
        Sensors {
            time: self.time,
            angles: cycle.joints.angles,
            speeds: cycle.joints.speeds,
            freshness: cycle.joints.freshness,
            angular_rate: Vector::from_raw(rate),
            specific_force: Vector::from_raw(cycle.imu.specific_force),
            support: self.footing.is_bearing.then_some(self.footing.foot),
            torso_to_odometry: pose,
            velocity: Vector::from_raw(velocity),
            camera_to_odometry: pose * cycle.posture.camera_to_torso(),
        }
    }
}
