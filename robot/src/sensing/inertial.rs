//! The orientation filter: an error-state Kalman filter over tilt, velocity and the gyro's bias.
//!
//! A walking robot's accelerometer does not point up, so it is not read as a plumb line. It is
//! integrated to a velocity instead. A wrong tilt leaks gravity into that, which then parts from
//! the velocity that the legs give, and the difference corrects the tilt. No pose is special, so it
//! works as well lying down. The heading is the gyro's alone, so the bias matters most
//! about the vertical. That is learnt at rest, or failing that from the supporting foot.

use darwin_body::GRAVITY;
use nalgebra::{Matrix3, SMatrix, SVector, UnitQuaternion, Vector3};

use super::SensingSettings;
use crate::platform::Imu;

// Where each part of the error is: tilt about the odometry's x and y, velocity, and bias.
const TILT: usize = 0;
const VELOCITY: usize = 2;
const BIAS: usize = 5;
type Error = SVector<f32, 8>;
type Covariance = SMatrix<f32, 8, 8>;

/// How wrong a tilt from one reading may be, in radians, and a velocity of zero, in metres a second.
const FIRST_TILT_ERROR: f32 = 0.2;
const FIRST_VELOCITY_ERROR: f32 = 0.2;
/// In radians a second. A second of rest gives about this.
const KNOWN_BIAS: f32 = 0.003;

pub(super) struct InertialFilter {
    /// From the torso to the odometry frame.
    pub(super) orientation: UnitQuaternion<f32>,
    /// The IMU's, in the odometry frame.
    pub(super) velocity: Vector3<f32>,
    pub(super) gyro_bias: Vector3<f32>,
    covariance: Covariance,
    last: Imu,
}

impl InertialFilter {
    /// Starts with a heading of zero, and takes the accelerometer to point up.
    pub(super) fn new(imu: &Imu, settings: &SensingSettings) -> Self {
        let up = imu.specific_force;
        let (roll, pitch) = (up.y.atan2(up.xz().norm()), (-up.x).atan2(up.z));
        let mut filter = Self {
            orientation: UnitQuaternion::from_axis_angle(&Vector3::x_axis(), roll)
                * UnitQuaternion::from_axis_angle(&Vector3::y_axis(), pitch),
            velocity: Vector3::zeros(),
            gyro_bias: Vector3::zeros(),
            covariance: Covariance::zeros(),
            last: *imu,
        };
        filter.add_errors(FIRST_TILT_ERROR, FIRST_VELOCITY_ERROR, settings.gyro_bias);
        filter
    }

    /// Takes the tilt from the accelerometer afresh, and keeps the heading and the bias.
    pub(super) fn level(&mut self, imu: &Imu) {
        if let Some(up) = (self.orientation * imu.specific_force).try_normalize(f32::EPSILON) {
            let half_turn =
                UnitQuaternion::from_axis_angle(&Vector3::y_axis(), std::f32::consts::PI);
            let turn = UnitQuaternion::rotation_between(&up, &Vector3::z()).unwrap_or(half_turn);
            self.orientation = turn * self.orientation;
        }
        self.velocity = Vector3::zeros();
        self.last = *imu;
        self.covariance.fixed_rows_mut::<BIAS>(0).fill(0.0);
        self.covariance.fixed_columns_mut::<BIAS>(0).fill(0.0);
        self.add_errors(FIRST_TILT_ERROR, FIRST_VELOCITY_ERROR, 0.0);
    }

    /// Moves on by `seconds`, to the moment of this reading.
    pub(super) fn predict(&mut self, imu: &Imu, seconds: f32, settings: &SensingSettings) {
        let rate = (self.last.angular_rate + imu.angular_rate) / 2.0 - self.gyro_bias;
        self.orientation *= UnitQuaternion::from_scaled_axis(rate * seconds);
        self.orientation.renormalize_fast();
        let force = self.orientation * imu.specific_force;
        self.velocity += (force - Vector3::z() * GRAVITY) * seconds;

        let to_odometry: Matrix3<f32> = self.orientation.to_rotation_matrix().into();
        let mut step = Covariance::identity();
        step.fixed_view_mut::<2, 3>(TILT, BIAS)
            .copy_from(&(to_odometry * -seconds).fixed_rows::<2>(0));
        step.fixed_view_mut::<3, 2>(VELOCITY, TILT)
            .copy_from(&(force * -seconds).cross_matrix().fixed_columns::<2>(0));
        self.covariance = (step * self.covariance * step.transpose()).symmetric_part();

        let jolt = (imu.specific_force - self.last.specific_force).norm();
        self.add_errors(
            (settings.gyro_noise + settings.gyro_scale_error * rate.norm()) * seconds,
            (settings.accelerometer_noise + settings.accelerometer_jolt_error * jolt) * seconds,
            settings.gyro_bias_drift * seconds.sqrt(),
        );
        self.last = *imu;
    }

    /// Corrects by a measured velocity. One that is far off counts for less, since a foot may have
    /// slipped, or the robot may be being carried.
    pub(super) fn observe_velocity(&mut self, velocity: Vector3<f32>, error: f32) {
        let surprise = velocity - self.velocity;
        let variance = error * error + surprise.norm_squared();
        self.correct(VELOCITY, along_axes(surprise), variance);
    }

    /// Corrects by a reading of the gyro at rest.
    pub(super) fn observe_rest(&mut self, imu: &Imu, settings: &SensingSettings) {
        let surprise = imu.angular_rate - self.gyro_bias;
        self.correct(BIAS, along_axes(surprise), settings.gyro_noise.powi(2));
    }

    /// Corrects by how fast a planted foot seems to turn about the vertical. Feet do slip, so this
    /// ends once the bias is known well.
    pub(super) fn observe_foot_turn(&mut self, rate: f32, error: f32) {
        let up = self.orientation.inverse_transform_vector(&Vector3::z());
        let variance = up.dot(&(self.covariance.fixed_view::<3, 3>(BIAS, BIAS) * up));
        if variance > KNOWN_BIAS * KNOWN_BIAS {
            self.correct(BIAS, [(up, rate)], error * error + rate * rate);
        }
    }

    /// Takes measurements of one `part` of the error, each along a direction. They are independent,
    /// so taking them in turn needs no matrix inverse.
    fn correct<const N: usize>(
        &mut self,
        part: usize,
        surprises: [(Vector3<f32>, f32); N],
        variance: f32,
    ) {
        let mut error = Error::zeros();
        for (direction, surprise) in surprises {
            let along = |error: &Error| error.fixed_rows::<3>(part).dot(&direction);
            let shared = self.covariance.fixed_columns::<3>(part) * direction;
            let gain = shared / (along(&shared) + variance);
            error += gain * (surprise - along(&error));
            self.covariance -= gain * shared.transpose();
        }
        let tilt = Vector3::new(error[TILT], error[TILT + 1], 0.0);
        self.orientation = UnitQuaternion::from_scaled_axis(tilt) * self.orientation;
        self.velocity += error.fixed_rows::<3>(VELOCITY);
        self.gyro_bias += error.fixed_rows::<3>(BIAS);
    }

    fn add_errors(&mut self, tilt: f32, velocity: f32, bias: f32) {
        let errors = [tilt, tilt, velocity, velocity, velocity, bias, bias, bias];
        for (index, error) in errors.into_iter().enumerate() {
            self.covariance[(index, index)] += error * error;
        }
    }
}

fn along_axes(vector: Vector3<f32>) -> [(Vector3<f32>, f32); 3] {
    std::array::from_fn(|axis| (Vector3::ith(axis, 1.0), vector[axis]))
}
