//! What `servo_bus.yaml` holds.

use std::collections::BTreeMap;

use darwin_body::Joint;
use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

/// A servo's horn can be fitted an eighth of a turn out, and no offset is meant to hide more.
const MOST_OFFSET: f32 = 45.0;
const MOST_MARGIN: f32 = 1.0;

/// The values of servo_bus.yaml, which explains each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BusSettings {
    pub(crate) device: String,
    #[serde(deserialize_with = "config::positive")]
    pub(super) reply_margin: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) gyro_scale: f32,
    pub(super) head_tilt_zero: f32,
    pub(super) offsets: BTreeMap<Joint, f32>,
    pub(crate) thresholds: Thresholds,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Thresholds {
    #[serde(deserialize_with = "config::positive")]
    pub(crate) hot: f32,
    #[serde(deserialize_with = "config::fraction")]
    pub(super) overload: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(crate) low_battery: f32,
}

impl ConfigFile for BusSettings {
    const FILE: &str = "servo_bus.yaml";
    const DEFAULTS: &str = include_str!("../../config/servo_bus.yaml");

    fn check(&self) -> Result<(), String> {
        let within = |key: &str, value: f32, most: f32| match value.abs() <= most {
            true => Ok(()),
            false => Err(format!(
                "{key} must be within {most} of zero, found {value}"
            )),
        };
        within("reply_margin", self.reply_margin, MOST_MARGIN)?;
        within("head_tilt_zero", self.head_tilt_zero, 90.0)?;
        (self.offsets.iter()).try_for_each(|(joint, &offset)| {
            within(&format!("offsets.{joint}"), offset, MOST_OFFSET)
        })
    }
}
