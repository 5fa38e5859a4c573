//! The CM-730's gyro and accelerometer.

use darwin_body::GRAVITY;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::DT;
use crate::Motion;
use crate::chance::Chance;

/// One count of the accelerometer, in m/s².
const ACCELEROMETER_STEP: f32 = GRAVITY / darwin_bus::board::COUNTS_PER_G;

/// The flaws of the inertial sensors: the gyro's in radians a second, and the accelerometer's in m/s².
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ImuSettings {
    /// One count.
    pub gyro_step: f32,
    /// The standard deviation of a reading.
    pub gyro_noise: f32,
    /// The most that the seed adds to each axis, for the whole run.
    pub gyro_bias: f32,
    /// The standard deviation of a reading.
    pub accelerometer_noise: f32,
    /// The most that the seed adds to each axis, for the whole run.
    pub accelerometer_bias: f32,
}

/// The inertial sensors along the torso's axes, in whole counts of their ten bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImuReading {
    /// In radians a second.
    pub angular_rate: Vector3<f32>,
    /// In m/s². At rest it points up.
    pub specific_force: Vector3<f32>,
}

pub(super) struct Imu {
    chance: Chance,
    bias: ImuReading,
    noise: ImuReading,
    angular_rate: Vector3<f32>,
    /// In the last two steps. A reading is their mean, so that none misses a jolt between bus cycles.
    specific_forces: [Vector3<f32>; 2],
    velocity: Vector3<f32>,
}

impl Imu {
    pub(super) fn new(settings: &ImuSettings, mut chance: Chance) -> Self {
        Self {
            bias: ImuReading {
                angular_rate: chance.vector_within(settings.gyro_bias),
                specific_force: chance.vector_within(settings.accelerometer_bias),
            },
            chance,
            noise: ImuReading::default(),
            angular_rate: Vector3::zeros(),
            specific_forces: [Vector3::zeros(); 2],
            velocity: Vector3::zeros(),
        }
    }

    /// Forgets how it moved, so that being placed is no jolt.
    pub(super) fn rest(&mut self, at: &Motion) {
        self.angular_rate = Vector3::zeros();
        self.velocity = Vector3::zeros();
        self.specific_forces = [at.pose.inverse_transform_vector(&(Vector3::z() * GRAVITY)); 2];
    }

    pub(super) fn feel(&mut self, motion: &Motion, settings: &ImuSettings) {
        let to_sensor = motion.pose.rotation.inverse();
        let acceleration = (motion.velocity - self.velocity) / DT;
        let specific_force = to_sensor * (acceleration + Vector3::z() * GRAVITY);
        self.velocity = motion.velocity;
        self.angular_rate = to_sensor * motion.angular_rate;
        self.specific_forces = [self.specific_forces[1], specific_force];
        self.noise = ImuReading {
            angular_rate: self.chance.noise(settings.gyro_noise),
            specific_force: self.chance.noise(settings.accelerometer_noise),
        };
    }

    pub(super) fn reading(&self, settings: &ImuSettings) -> ImuReading {
        let [earlier, later] = self.specific_forces;
        ImuReading {
            angular_rate: quantise(
                self.angular_rate + self.bias.angular_rate + self.noise.angular_rate,
                settings.gyro_step,
            ),
            specific_force: quantise(
                (earlier + later) / 2.0 + self.bias.specific_force + self.noise.specific_force,
                ACCELEROMETER_STEP,
            ),
        }
    }
}

fn quantise(vector: Vector3<f32>, step: f32) -> Vector3<f32> {
    vector.map(|value| (value / step).round().clamp(-511.0, 511.0) * step)
}
