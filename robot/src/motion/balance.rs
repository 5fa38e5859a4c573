//! Which way the robot leans or lies, and whether it has come to rest.

use std::time::Duration;

use darwin_body::{GRAVITY, Side};
use nalgebra::Vector2;
use nuclear_ros::Time;

use crate::sensing::Sensors;

/// How far the torso leans forward in the stance.
const STANCE_PITCH: f32 = 13f32.to_radians();

/// The part of the body that the robot falls or lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// Face down.
    Front,
    /// Face up.
    Back,
    /// On that shoulder.
    Side(Side),
}

impl Direction {
    /// The nearest to a vector whose x is forward and whose y is to the left.
    pub(super) fn of(lean: Vector2<f32>) -> Self {
        match lean.x.abs() >= lean.y.abs() {
            true if lean.x >= 0.0 => Self::Front,
            true => Self::Back,
            false if lean.y >= 0.0 => Self::Side(Side::Left),
            false => Self::Side(Side::Right),
        }
    }

    /// The one that points down the most.
    pub(super) fn downwards(sensors: &Sensors) -> Self {
        Self::of(-sensors.up().xy())
    }
}

/// How much further than in the stance the torso leans, forward and to the left, in radians.
pub(super) fn lean(sensors: &Sensors) -> Vector2<f32> {
    Vector2::new(sensors.pitch() - STANCE_PITCH, -sensors.roll())
}

/// How fast [`lean`] changes, in radians a second, while the robot is near upright.
pub(super) fn lean_rate(sensors: &Sensors) -> Vector2<f32> {
    Vector2::new(sensors.angular_rate.y, -sensors.angular_rate.x)
}

/// Times how long the torso has neither turned nor been jolted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stillness {
    since: Option<Time>,
}

impl Stillness {
    /// In radians a second, and m/s². Both are well above the sensors' noise.
    const MOST_RATE: f32 = 0.5;
    const MOST_JOLT: f32 = 3.0;

    pub(super) fn observe(&mut self, sensors: &Sensors) -> Duration {
        let jolt = (sensors.specific_force.norm() - GRAVITY).abs();
        let is_still = sensors.angular_rate.norm() < Self::MOST_RATE && jolt < Self::MOST_JOLT;
        self.since = is_still.then(|| self.since.unwrap_or(sensors.time));
        sensors.time - self.since.unwrap_or(sensors.time)
    }
}
