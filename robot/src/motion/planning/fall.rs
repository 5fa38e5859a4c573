//! Telling a fall from a stumble.

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

use crate::motion::Direction;
use crate::motion::balance;
use crate::sensing::Sensors;

/// The values of `fall.yaml`, which explains them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct FallSettings {
    #[serde(deserialize_with = "config::positive")]
    least_lean: f32,
    #[serde(deserialize_with = "config::non_negative")]
    look_ahead: f32,
    #[serde(deserialize_with = "config::positive")]
    lost_lean: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) rest: f32,
}

impl ConfigFile for FallSettings {
    const FILE: &str = "fall.yaml";
    const DEFAULTS: &str = include_str!("../../../config/fall.yaml");
}

impl FallSettings {
    /// Which way a robot that should be on its feet is falling, if it is past saving.
    pub(super) fn detect(&self, sensors: &Sensors) -> Option<Direction> {
        let lean = balance::lean(sensors);
        let soon = lean + balance::lean_rate(sensors) * self.look_ahead;
        let is_lost =
            lean.norm() > self.least_lean.to_radians() && soon.norm() > self.lost_lean.to_radians();
        is_lost.then(|| Direction::of(soon))
    }
}
