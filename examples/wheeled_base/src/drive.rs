//! Turns commands into wheel speeds, as far as that is safe.

use crate::chassis::{Chassis, WheelSpeeds};
use crate::motion::Velocity;
use crate::scan::Scan;
use nuclear_ros::config::{self, ConfigFile, ConfigWords, Configuration};
use nuclear_ros::{MaxAge, Message, Priority, Reactions, Reactor, Trigger, With};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The base stops when no command has come for this long.
pub const COMMAND_TIMEOUT: Duration = Duration::from_millis(500);
const CONTROL_PERIOD: Duration = Duration::from_millis(20);

/// The velocity that the operator or a planner wants.
#[derive(Message, Debug)]
pub struct Command(pub Velocity);

/// The values of `drive.yaml`.
#[derive(Default, Serialize, Deserialize)]
struct Limits {
    #[serde(deserialize_with = "config::positive")]
    top_speed: f64,
    #[serde(deserialize_with = "config::positive")]
    top_turn_rate: f64,
    slow_at: f64,
    #[serde(deserialize_with = "config::positive")]
    stop_at: f64,
    #[serde(deserialize_with = "config::positive")]
    lane_width: f64,
}

impl ConfigFile for Limits {
    const FILE: &str = "drive.yaml";
    const DEFAULTS: &str = include_str!("../config/drive.yaml");

    fn check(&self) -> Result<(), String> {
        if self.slow_at > self.stop_at {
            Ok(())
        } else {
            Err("slow_at must be more than stop_at".to_owned())
        }
    }
}

/// Follows the newest [`Command`]. It slows for obstacles, and stops if the commands or the scans do.
#[derive(Default)]
pub struct Drive {
    chassis: Configuration<Chassis>,
    limits: Configuration<Limits>,
    wanted: Velocity,
}

impl Reactor for Drive {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::set_chassis)
            .configuration_of::<Chassis>();
        reactions.on(Self::set_limits).configuration_of::<Limits>();
        reactions.on(Self::obey);
        reactions
            .on(Self::give_up)
            .watchdog::<Command>(COMMAND_TIMEOUT);
        reactions
            .on(Self::control)
            .every(CONTROL_PERIOD)
            .priority(Priority::High);
        reactions.on(|_: &Self| WheelSpeeds::default()).shutdown();
    }
}

impl Drive {
    fn set_chassis(&mut self, chassis: Configuration<Chassis>) {
        self.chassis = chassis;
    }

    fn set_limits(&mut self, limits: Configuration<Limits>) {
        self.limits = limits;
    }

    fn obey(&mut self, command: Trigger<Command>) {
        self.wanted = command.0;
    }

    fn give_up(&mut self) {
        self.wanted = Velocity::default();
    }

    fn control(&self, scan: Option<MaxAge<300, With<Scan>>>) -> WheelSpeeds {
        let Some(scan) = scan else {
            return WheelSpeeds::default();
        };
        let (speed, turn_rate) = (self.safe_speed(&scan), self.limits.top_turn_rate);
        self.chassis.wheel_speeds(Velocity {
            forward: self.wanted.forward.clamp(-speed, speed),
            turn: self.wanted.turn.clamp(-turn_rate, turn_rate),
        })
    }

    /// Falls from the top speed to nothing as the lane, in the direction of travel, runs out.
    fn safe_speed(&self, scan: &Scan) -> f64 {
        let limits = &self.limits;
        let clearance = scan
            .points()
            .filter(|(_, y)| y.abs() < limits.lane_width / 2.0)
            .map(|(x, _)| (x + self.chassis.laser_ahead) * self.wanted.forward.signum())
            .filter(|distance| *distance > 0.0)
            .fold(f64::INFINITY, f64::min);
        let room_left = (clearance - limits.stop_at) / (limits.slow_at - limits.stop_at);
        limits.top_speed * room_left.clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blind_base_stands_still() {
        let drive = Drive {
            chassis: Configuration::new(Chassis::compiled_in()),
            limits: Configuration::new(Limits::compiled_in()),
            wanted: Velocity {
                forward: 0.5,
                turn: 1.0,
            },
        };
        assert_eq!(drive.control(None), WheelSpeeds::default());
    }
}
