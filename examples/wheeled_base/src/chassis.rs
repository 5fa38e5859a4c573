//! The base's dimensions, and how its wheels move it.

use crate::motion::Velocity;
use nuclear_ros::config::{self, ConfigFile};
use nuclear_ros::{Message, Time};
use serde::{Deserialize, Serialize};

/// How fast the wheels turn, in radians a second. As a message, what the motors are asked for.
#[derive(Message, Clone, Copy, Debug, Default, PartialEq)]
pub struct WheelSpeeds {
    /// Positive is forward.
    pub left: f64,
    /// Positive is forward.
    pub right: f64,
}

/// A reading of the wheels' encoders, in radians since the start.
#[derive(Message, Clone, Copy, Debug)]
pub struct WheelAngles {
    /// When they were read.
    pub read_at: Time,
    /// Positive is forward.
    pub left: f64,
    /// Positive is forward.
    pub right: f64,
}

/// The values of `chassis.yaml`, which several reactors take.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Chassis {
    #[serde(deserialize_with = "config::positive")]
    wheel_radius: f64,
    #[serde(deserialize_with = "config::positive")]
    track: f64,
    /// Metres from the middle of the axle forward to the laser.
    pub laser_ahead: f64,
}

impl ConfigFile for Chassis {
    const FILE: &str = "chassis.yaml";
    const DEFAULTS: &str = include_str!("../config/chassis.yaml");
}

impl Chassis {
    /// The wheel speeds that give `velocity`.
    pub fn wheel_speeds(&self, velocity: Velocity) -> WheelSpeeds {
        let difference = velocity.turn * self.track / 2.0;
        WheelSpeeds {
            left: (velocity.forward - difference) / self.wheel_radius,
            right: (velocity.forward + difference) / self.wheel_radius,
        }
    }

    /// The velocity that `wheels` give.
    pub fn velocity(&self, wheels: WheelSpeeds) -> Velocity {
        Velocity {
            forward: self.wheel_radius * (wheels.right + wheels.left) / 2.0,
            turn: self.wheel_radius * (wheels.right - wheels.left) / self.track,
        }
    }
}
