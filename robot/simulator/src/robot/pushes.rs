//! Shoves, asked for or at random.

use std::f32::consts::PI;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::DT;
use crate::chance::Chance;

/// How long a shove lasts.
const STEPS: u32 = 25;

/// Level shoves on the torso, from directions and at times that the seed chooses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PushSettings {
    /// Of each, in N·s. Zero means that there are none.
    pub impulse: f32,
    /// The mean time between them, in seconds. It varies by half either way.
    pub interval: f32,
}

pub(crate) struct Pushes {
    chance: Chance,
    steps_to_next: u32,
    force: Vector3<f32>,
    steps_left: u32,
}

impl Pushes {
    pub(super) fn new(settings: &PushSettings, mut chance: Chance) -> Self {
        Self {
            steps_to_next: pause(settings, &mut chance),
            chance,
            force: Vector3::zeros(),
            steps_left: 0,
        }
    }

    pub(crate) fn begin(&mut self, impulse: Vector3<f32>) {
        self.force = impulse / (STEPS as f32 * DT);
        self.steps_left = STEPS;
    }

    /// The force during the coming step.
    pub(super) fn force(&mut self, settings: &PushSettings) -> Vector3<f32> {
        if self.steps_to_next > 0 {
            self.steps_to_next -= 1;
        } else if settings.impulse > 0.0 {
            self.steps_to_next = pause(settings, &mut self.chance);
            let (y, x) = self.chance.within(PI).sin_cos();
            self.begin(Vector3::new(x, y, 0.0) * settings.impulse);
        }
        if self.steps_left == 0 {
            return Vector3::zeros();
        }
        self.steps_left -= 1;
        self.force
    }
}

fn pause(settings: &PushSettings, chance: &mut Chance) -> u32 {
    (settings.interval * (1.0 + chance.within(0.5)) / DT) as u32
}
