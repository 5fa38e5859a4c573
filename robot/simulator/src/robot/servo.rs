//! An MX-28: a geared DC motor under proportional control.
//!
//! The controller's output is in proportion to the error, up to the whole supply. The torque is the
//! output's share of the stall torque, less the back-EMF, which is what limits the speed.

use darwin_body::Hinge;
use serde::{Deserialize, Serialize};

use super::DT;
use super::skeleton::Effort;

/// The supply for which the URDF gives torque and speed, in volts.
const RATED_VOLTAGE: f32 = 12.0;
/// What a stalled motor then draws, in amperes, by ROBOTIS's manual.
const STALL_CURRENT: f32 = 1.4;
/// A gearbox's friction is a spring this stiff, in N·m/rad, whose far end slips. The engine's own
/// joint friction creeps at so few iterations.
const GRIP: f32 = 25.0;

/// What the URDF does not say of the servos.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServoSettings {
    /// In N·m/rad, at 12 V and the maker's P gain of 32.
    pub stiffness: f32,
    /// The motor's, as the joint feels it, in kg·m².
    pub rotor_inertia: f32,
    /// The torque that turns the gearbox of a servo that is off, in N·m.
    pub relaxed_friction: f32,
    /// And what that grows by with speed, in N·m·s/rad.
    pub relaxed_damping: f32,
    /// How far past its limits a joint meets its end stops, in radians.
    pub end_stop_margin: f32,
    /// The temperature of a servo at rest, in degrees Celsius.
    pub ambient: f32,
    /// In joules a degree.
    pub heat_capacity: f32,
    /// In watts for each degree above ambient.
    pub cooling: f32,
}

/// What a servo whose motor is on is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    /// The joint's goal.
    pub angle: f32,
    /// The P gain, where 1 is the maker's 32.
    pub stiffness: f32,
    /// The most output that it may use, from 0 to 1.
    pub torque_limit: f32,
    /// How fast it may move to the goal, in radians a second.
    pub speed_limit: Option<f32>,
}

impl Command {
    /// Goes to `angle` with the maker's gain, as fast as it can.
    pub const fn to(angle: f32) -> Self {
        Self {
            angle,
            stiffness: 1.0,
            torque_limit: 1.0,
            speed_limit: None,
        }
    }
}

/// What a servo measures, before it is rounded to counts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServoReading {
    /// The joint's.
    pub angle: f32,
    /// In radians a second.
    pub speed: f32,
    /// The controller's output towards a greater angle, from −1 to 1.
    pub load: f32,
    /// In degrees Celsius.
    pub temperature: f32,
}

pub(crate) struct Servo {
    pub(crate) command: Option<Command>,
    hinge: &'static Hinge,
    /// Where the controller aims just now: it follows the goal within the speed limit. With the
    /// motor off, it is where friction holds the joint.
    aim: f32,
    output: f32,
    /// Degrees above zero Celsius. A step's change would be lost in an f32.
    temperature: f64,
}

impl Servo {
    pub(super) fn new(hinge: &'static Hinge, settings: &ServoSettings) -> Self {
        Self {
            command: None,
            hinge,
            aim: 0.0,
            output: 0.0,
            temperature: settings.ambient.into(),
        }
    }

    pub(super) fn hold(&mut self, angle: f32) {
        self.command = Some(Command::to(angle));
        self.aim = angle;
    }

    pub(super) fn effort(&mut self, voltage: f32, settings: &ServoSettings) -> Effort {
        let Some(command) = self.command else {
            return Effort {
                angle: self.aim,
                stiffness: GRIP,
                max_torque: settings.relaxed_friction,
                damping: settings.relaxed_damping,
            };
        };
        self.aim = match command.speed_limit {
            Some(speed) => self.aim + (command.angle - self.aim).clamp(-speed * DT, speed * DT),
            None => command.angle,
        };
        let supply = voltage / RATED_VOLTAGE;
        // There is no friction: the rated torque and speed are what it leaves over.
        Effort {
            angle: self.aim,
            stiffness: supply * command.stiffness * settings.stiffness,
            max_torque: supply * command.torque_limit * self.hinge.max_torque,
            damping: self.hinge.max_torque / self.hinge.max_speed,
        }
    }

    /// Warms or cools over the last step, and gives the current that it drew from the supply.
    pub(super) fn feel(
        &mut self,
        angle: f32,
        speed: f32,
        voltage: f32,
        settings: &ServoSettings,
    ) -> f32 {
        let (output, current) = match self.command {
            Some(command) => {
                let gain = command.stiffness * settings.stiffness / self.hinge.max_torque;
                let limit = command.torque_limit;
                let output = (gain * (self.aim - angle)).clamp(-limit, limit);
                let of_stall = output * voltage / RATED_VOLTAGE - speed / self.hinge.max_speed;
                (output, of_stall * STALL_CURRENT)
            }
            None => {
                let give = settings.relaxed_friction / GRIP;
                self.aim = self.aim.clamp(angle - give, angle + give);
                (0.0, 0.0)
            }
        };
        self.output = output;
        let heating = current * current * RATED_VOLTAGE / STALL_CURRENT;
        let cooling = settings.cooling * (self.temperature as f32 - settings.ambient);
        self.temperature += f64::from((heating - cooling) * DT / settings.heat_capacity);
        (output * current).max(0.0)
    }

    pub(super) fn reading(&self, angle: f32, speed: f32) -> ServoReading {
        ServoReading {
            angle,
            speed,
            load: self.output,
            temperature: self.temperature as f32,
        }
    }
}
