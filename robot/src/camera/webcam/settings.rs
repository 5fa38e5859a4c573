//! What `camera.yaml` holds. That file explains each value.

use std::path::PathBuf;

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CameraSettings {
    pub(super) device: PathBuf,
    pub(super) format: Format,
    #[serde(deserialize_with = "config::positive")]
    pub(super) width: u32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) height: u32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) frame_rate: u32,
    pub(super) upside_down: bool,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) latency: f32,
    pub(super) exposure: Option<i32>,
    pub(super) gain: Option<i32>,
    pub(super) white_balance: Option<i32>,
}

/// How the camera encodes its frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Format {
    Yuyv,
    Mjpg,
}

impl ConfigFile for CameraSettings {
    const FILE: &str = "camera.yaml";
    const DEFAULTS: &str = include_str!("../../../config/camera.yaml");
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}
