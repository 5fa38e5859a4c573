//! Joins a robot to the emulated devices on its bus: commands one way, and counts the other.

use std::time::Duration;

use darwin_body::{GRAVITY, Joint, Joints, Mounting, Side};
use darwin_bus::emulator::Emulator;
use darwin_bus::packet::Alarms;
use darwin_bus::{board, foot, servo};
use nalgebra::Vector2;

use crate::{Command, FootReading, RobotId, ServoReading, World};

const FULL_OUTPUT: f32 = servo::FULL_OUTPUT as f32;
/// How long a servo strains without moving before it gives up. The manual has no figure.
const OVERLOAD_TIME: Duration = Duration::from_secs(3);
/// A servo that is slower than this, in radians a second, is not moving.
const STALLED: f32 = 0.1;

pub(crate) struct Wiring {
    robot: RobotId,
    pub(crate) emulator: Emulator,
    /// MODE and START.
    pub(crate) buttons: [bool; 2],
    has_feet: bool,
    /// Until the bus first switches a servo on, it stays as the world has it.
    was_switched_on: Joints<bool>,
    strained_for: Joints<Duration>,
}

impl Wiring {
    pub(crate) fn new(world: &World, robot: RobotId) -> Self {
        let has_feet = world.settings().foot_sensors;
        let mut wiring = Self {
            robot,
            emulator: match has_feet {
                true => Emulator::new().with_feet(),
                false => Emulator::new(),
            },
            buttons: [false; 2],
            has_feet,
            was_switched_on: Joints::default(),
            strained_for: Joints::default(),
        };
        wiring.sense(world, Duration::ZERO);
        wiring
    }

    /// Passes on what the servos have been told.
    pub(crate) fn command(&mut self, world: &mut World) {
        for joint in Joint::ALL {
            let drive = self.emulator.drive(joint.id());
            let command = drive.torque_on.then(|| Command {
                angle: Mounting::NOMINAL.angle(joint, drive.goal),
                stiffness: f32::from(drive.p_gain) / f32::from(servo::DEFAULT_GAIN),
                torque_limit: f32::from(drive.torque_limit) / FULL_OUTPUT,
                speed_limit: (drive.speed_limit != 0)
                    .then(|| f32::from(drive.speed_limit) * servo::SPEED_UNIT),
            });
            self.was_switched_on[joint] |= drive.torque_on;
            if self.was_switched_on[joint] {
                world.command(self.robot, joint, command);
            }
        }
    }

    /// Tells the devices what they measure, now that the world has run for `elapsed` more.
    pub(crate) fn sense(&mut self, world: &World, elapsed: Duration) {
        let readings = world.readings(self.robot);
        let voltage = (readings.voltage * 10.0).round() as u8;
        for (joint, measured) in readings.servos.iter() {
            let sign = Mounting::sign(joint);
            let reading = servo::Reading {
                position: Mounting::NOMINAL.count(joint, measured.angle),
                speed: (sign * measured.speed / servo::SPEED_UNIT).round() as i16,
                load: (sign * measured.load * FULL_OUTPUT).round() as i16,
                voltage,
                temperature: measured.temperature.round() as u8,
                alarms: self.alarms(joint, measured, elapsed),
            };
            self.emulator.sense_servo(joint.id(), reading);
        }

        let rate = readings.imu.angular_rate / world.settings().imu.gyro_step;
        let force = readings.imu.specific_force * board::COUNTS_PER_G / GRAVITY;
        let count = |steps: f32| (f32::from(board::ZERO) + steps).round() as u16;
        self.emulator.sense_board(board::Reading {
            gyro: [-rate.x, -rate.y, rate.z].map(count),
            accelerometer: [-force.y, force.x, force.z].map(count),
            mode: self.buttons[0],
            start: self.buttons[1],
            voltage,
        });

        if self.has_feet {
            for ((side, id), load) in Side::BOTH.into_iter().zip(foot::IDS).zip(&readings.feet) {
                self.emulator.sense_foot(id, foot_counts(side, load));
            }
        }
    }

    /// An overload takes away the servo's torque limit, and lasts until that is given back.
    fn alarms(&mut self, joint: Joint, measured: &ServoReading, elapsed: Duration) -> Alarms {
        let strained_for = &mut self.strained_for[joint];
        let has_given_up = *strained_for >= OVERLOAD_TIME;
        let is_straining = measured.load.abs() >= 1.0 && measured.speed.abs() < STALLED;
        if !has_given_up && is_straining {
            *strained_for += elapsed;
        } else if !has_given_up || self.emulator.drive(joint.id()).torque_limit != 0 {
            *strained_for = Duration::ZERO;
        }
        match *strained_for >= OVERLOAD_TIME {
            true => Alarms::OVERLOAD,
            false => Alarms::default(),
        }
    }
}

/// The right foot's sensor is turned half round.
fn foot_counts(side: Side, load: &FootReading) -> foot::Reading {
    let Some(centre) = load.centre else {
        return foot::Reading::default();
    };
    let from_corner = (centre * side.sign() + Vector2::repeat(1.0)) / 2.0;
    let [along, across] = [from_corner.x, from_corner.y].map(|share| share.clamp(0.0, 1.0));
    let shares = [
        along * across,
        along * (1.0 - across),
        (1.0 - along) * (1.0 - across),
        (1.0 - along) * across,
    ];
    foot::Reading {
        cells: shares.map(|share| (share * load.force * 1000.0).round() as u16),
        centre: Some([across, along].map(|at| (at * f32::from(foot::MOST_CENTRE)).round() as u8)),
    }
}
