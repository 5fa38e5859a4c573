//! What `walk.yaml` holds. That file explains each value.

use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

use super::velocity::Limits;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct WalkSettings {
    pub(super) top_speed: Limits,
    pub(super) acceleration: Limits,
    #[serde(deserialize_with = "config::positive")]
    pub(super) step_time: f32,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) double_support: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) settling_time: f32,
    #[serde(deserialize_with = "config::non_negative")]
    pub(super) foot_lift: f32,
    pub(super) sway: Sway,
    pub(super) hip_lift: f32,
    pub(super) arm_swing: f32,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) arm_stiffness: f32,
    pub(super) balance: Balance,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sway {
    pub(super) forward: f32,
    pub(super) sideways: f32,
    pub(super) up: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Balance {
    pub(super) hip_roll: f32,
    pub(super) knee: f32,
    pub(super) ankle_pitch: f32,
    pub(super) ankle_roll: f32,
}

impl ConfigFile for WalkSettings {
    const FILE: &str = "walk.yaml";
    const DEFAULTS: &str = include_str!("../../../../config/walk.yaml");

    fn check(&self) -> Result<(), String> {
        const SHORTEST_SWING: f32 = 0.05;
        let Self { sway, balance, .. } = self;
        // Each goes into a goal, and the bus refuses one that is no number.
        for (key, value) in [
            ("step_time", self.step_time),
            ("foot_lift", self.foot_lift),
            ("sway.forward", sway.forward),
            ("sway.sideways", sway.sideways),
            ("sway.up", sway.up),
            ("hip_lift", self.hip_lift),
            ("arm_swing", self.arm_swing),
            ("balance.hip_roll", balance.hip_roll),
            ("balance.knee", balance.knee),
            ("balance.ankle_pitch", balance.ankle_pitch),
            ("balance.ankle_roll", balance.ankle_roll),
        ] {
            if !value.is_finite() {
                return Err(format!("{key} must be a finite number, found {value}"));
            }
        }
        let swing = self.step_time * (1.0 - self.double_support);
        if swing < SHORTEST_SWING {
            return Err(format!(
                "step_time and double_support leave a foot {swing} s in the air, and it needs {SHORTEST_SWING}"
            ));
        }
        Ok(())
    }
}
