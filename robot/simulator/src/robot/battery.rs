//! A three-cell lithium polymer battery.

use serde::{Deserialize, Serialize};

use super::DT;

/// The voltage with no load at each charge, as such cells typically have it.
const CURVE: [(f32, f32); 5] = [
    (0.0, 9.6),
    (0.05, 10.6),
    (0.2, 11.1),
    (0.6, 11.6),
    (1.0, 12.6),
];

/// The battery, and what else it feeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatterySettings {
    /// In ampere-hours.
    pub capacity: f32,
    /// At the start, from 0 to 1.
    pub charge: f32,
    /// Its own and the wiring's, in ohms.
    pub resistance: f32,
    /// What the computer and the electronics draw, in amperes.
    pub idle_current: f32,
}

pub(super) struct Battery {
    /// A step's drain would be lost in an f32.
    charge: f64,
    /// The voltage lost to the present current.
    sag: f32,
}

impl Battery {
    pub(super) fn new(settings: &BatterySettings) -> Self {
        Self {
            charge: settings.charge.into(),
            sag: settings.idle_current * settings.resistance,
        }
    }

    pub(super) fn drain(&mut self, motor_current: f32, settings: &BatterySettings) {
        let current = motor_current + settings.idle_current;
        let used = current * DT / (3600.0 * settings.capacity);
        self.charge = (self.charge - f64::from(used)).max(0.0);
        self.sag = current * settings.resistance;
    }

    pub(super) fn voltage(&self) -> f32 {
        let charge = self.charge as f32;
        let above = CURVE.partition_point(|point| point.0 < charge);
        let above = above.clamp(1, CURVE.len() - 1);
        let ((from, low), (to, high)) = (CURVE[above - 1], CURVE[above]);
        low + (high - low) * (charge - from) / (to - from) - self.sag
    }
}
