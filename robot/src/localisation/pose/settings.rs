//! What `localisation.yaml` holds.

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

/// How the robot's pose is found. `localisation.yaml` explains each value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LocalisationSettings {
    pub(super) drift: Drift,
    #[serde(deserialize_with = "config::positive")]
    pub(super) line_range: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(in crate::localisation) carpet_range: f32,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) frame_weight: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) memory: f32,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) doubt: f32,
    pub(super) tries: u8,
    #[serde(deserialize_with = "config::positive")]
    pub(super) lead: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Drift {
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) walking: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) turning: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) position: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) heading: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) off_feet_position: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) off_feet_heading: f32,
}

impl ConfigFile for LocalisationSettings {
    const FILE: &str = "localisation.yaml";
    const DEFAULTS: &str = include_str!("../../../config/localisation.yaml");
}

impl Default for LocalisationSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}
