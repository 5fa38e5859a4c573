//! What `simulated_camera.yaml` holds. That file explains each value.

use nuclear_ros_config::ConfigFile;
use serde::{Deserialize, Serialize};

use crate::settings::ranges;

/// The camera, the light and the colours. Change the defaults field by field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CameraSettings {
    /// In pixels. It is even.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// From a frame's exposure to its arrival, in seconds.
    pub latency: f32,
    /// The standard deviation of a pixel's luma, in levels of 255.
    pub noise: f32,
    /// The share of their brightness that the corners lose.
    pub vignette: f32,
    /// The hall's lamps.
    pub light: LightSettings,
    /// The colours of the game.
    pub colours: Colours,
}

/// How bright it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LightSettings {
    /// Relative to what the camera's exposure is set for.
    pub level: f32,
    /// The most by which the level wanders either way, in doublings.
    pub drift: f32,
    /// About how long it takes to wander there and back, in seconds.
    pub drift_period: f32,
}

/// Red, green and blue, as the camera sees them in full light at a level of 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Colours {
    /// The carpet's mean.
    pub carpet: [u8; 3],
    /// The ball's.
    pub ball: [u8; 3],
    /// That of the posts and crossbars.
    pub goals: [u8; 3],
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}

impl ConfigFile for CameraSettings {
    const FILE: &str = "simulated_camera.yaml";
    const DEFAULTS: &str = include_str!("../../config/simulated_camera.yaml");

    /// Names the first value that is outside the range which can be drawn.
    fn check(&self) -> Result<(), String> {
        ranges! { self:
            width in 16..=4096;
            height in 16..=4096;
            latency in 0.0..=1.0;
            noise in 0.0..=50.0;
            vignette in 0.0..=0.9;
            light.level in 0.0..=100.0;
            light.drift in 0.0..=8.0;
            light.drift_period in 0.1..=1e6;
        }
        match self.width.is_multiple_of(2) {
            true => Ok(()),
            false => Err(format!("width must be even, found {}", self.width)),
        }
    }
}
