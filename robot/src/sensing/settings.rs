//! What `sensing.yaml` holds.

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

/// How far the orientation filter trusts each sensor. `sensing.yaml` explains each value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SensingSettings {
    #[serde(deserialize_with = "config::positive")]
    pub(super) gyro_noise: f32,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) gyro_scale_error: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) gyro_bias: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) gyro_bias_drift: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) accelerometer_noise: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) accelerometer_jolt_error: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) leg_velocity_error: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) fallen_velocity_error: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) foot_turn_error: f32,
}

impl ConfigFile for SensingSettings {
    const FILE: &str = "sensing.yaml";
    const DEFAULTS: &str = include_str!("../../config/sensing.yaml");
}

impl Default for SensingSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}
