//! What `learning.yaml` holds. That file explains each value.

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct LearningSettings {
    pub(super) rounds: u16,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) wobble_cost: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) least_gain: f32,
    pub(super) knobs: Vec<Knob>,
}

/// One value of `walk.yaml` that is tuned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Knob {
    pub(super) name: String,
    #[serde(deserialize_with = "config::positive")]
    pub(super) step: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl ConfigFile for LearningSettings {
    const FILE: &str = "learning.yaml";
    const DEFAULTS: &str = include_str!("../../config/learning.yaml");

    fn check(&self) -> Result<(), String> {
        for (index, knob) in self.knobs.iter().enumerate() {
            let Knob {
                name, least, most, ..
            } = knob;
            if !(least.is_finite() && most.is_finite() && least < most) {
                return Err(format!(
                    "knobs: {name} needs a least below its most, found {least} and {most}"
                ));
            }
            if self.knobs[..index].iter().any(|it| it.name == *name) {
                return Err(format!("knobs: {name} is listed twice"));
            }
        }
        match self.knobs.is_empty() {
            true => Err("knobs must name a value of walk.yaml".to_owned()),
            false => Ok(()),
        }
    }
}
