//! What `game.yaml` holds. That file explains each value.

use std::num::NonZeroU16;

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct GameSettings {
    pub(super) port: u16,
    pub(super) reply_port: NonZeroU16,
    #[serde(deserialize_with = "config::positive")]
    pub(super) silence: f32,
    pub(super) when_silent: WhenSilent,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WhenSilent {
    Hold,
    Play,
}

impl ConfigFile for GameSettings {
    const FILE: &str = "game.yaml";
    const DEFAULTS: &str = include_str!("../../config/game.yaml");
}

impl Default for GameSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}
