//! One device's control table, and what it does with a request.

use std::ops::Range;
use std::time::Duration;

use crate::devices::address;
use crate::packet::{Alarms, instruction};
use crate::{board, foot, servo};

const TABLE_SIZE: usize = 81;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Board,
    Servo,
    Foot,
}

#[derive(Clone, Debug)]
pub(super) struct Device {
    pub(super) kind: Kind,
    pub(super) id: u8,
    /// It neither hears nor answers.
    pub(super) dead: bool,
    /// The alarms that last, unlike a complaint about one request.
    pub(super) alarms: Alarms,
    table: [u8; TABLE_SIZE],
    /// The parameters of a write that waits for ACTION.
    held: Option<Vec<u8>>,
}

impl Device {
    /// As it leaves the factory, but for its id and the robot's baud rate.
    pub(super) fn new(kind: Kind, id: u8) -> Self {
        let mut device = Self {
            kind,
            id,
            dead: false,
            alarms: Alarms::default(),
            table: [0; TABLE_SIZE],
            held: None,
        };
        let (model, firmware, delay) = match kind {
            Kind::Board => (board::MODEL, 0x13, 0),
            Kind::Servo => (servo::MODEL, 30, 250),
            Kind::Foot => (foot::MODEL, 0x11, 250),
        };
        device.set_word(address::MODEL, model);
        device.set(address::FIRMWARE, firmware);
        device.set(address::ID, id);
        device.set(address::BAUD, 1);
        device.set(address::RETURN_DELAY, delay);
        device.set(address::RETURN_LEVEL, 2);
        if kind == Kind::Servo {
            device.set_word(servo::address::MOST_GOAL, servo::MOST_POSITION);
            device.set(servo::address::TEMPERATURE_LIMIT, 80);
            device.set_word(servo::address::MOST_TORQUE, servo::FULL_OUTPUT);
            let shutdown = Alarms::OVERHEATING.0 | Alarms::OVERLOAD.0;
            device.set(servo::address::SHUTDOWN, shutdown);
        }
        device.lose_power();
        device
    }

    /// Puts back what the RAM holds after a boot.
    pub(super) fn lose_power(&mut self) {
        use servo::address::{GOAL, MOST_TORQUE, P_GAIN, POSITION, TORQUE_LIMIT};
        self.held = None;
        if self.kind == Kind::Servo {
            self.table[address::RAM.into()..POSITION.into()].fill(0);
            self.set(P_GAIN, servo::DEFAULT_GAIN);
            self.set_word(GOAL, self.word(POSITION));
            self.set_word(TORQUE_LIMIT, self.word(MOST_TORQUE));
        }
    }

    pub(super) fn byte(&self, address: u8) -> u8 {
        self.table[usize::from(address)]
    }

    pub(super) fn word(&self, address: u8) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address + 1)])
    }

    pub(super) fn set(&mut self, address: u8, value: u8) {
        self.table[usize::from(address)] = value;
    }

    pub(super) fn set_word(&mut self, address: u8, value: u16) {
        self.table[address.into()..][..2].copy_from_slice(&value.to_le_bytes());
    }

    pub(super) fn return_delay(&self) -> Duration {
        Duration::from_micros(2) * self.byte(address::RETURN_DELAY).into()
    }

    /// Whether its return level has it answer this instruction.
    pub(super) fn answers(&self, code: u8) -> bool {
        let least_level = match code {
            instruction::PING => 0,
            instruction::READ => 1,
            _ => 2,
        };
        self.byte(address::RETURN_LEVEL) >= least_level
    }

    /// Carries out a request, and gives the data of the reply, or the complaint.
    pub(super) fn obey(&mut self, code: u8, parameters: &[u8]) -> Result<&[u8], Alarms> {
        match (code, parameters) {
            (instruction::PING, []) => {}
            (instruction::READ, &[start, count]) => {
                return Ok(&self.table[self.span(start, count.into())?]);
            }
            (instruction::WRITE, [start, values @ ..]) => self.write(*start, values)?,
            (instruction::REG_WRITE, [_, _, ..]) => self.held = Some(parameters.to_vec()),
            (instruction::ACTION, []) => {
                let held = self.held.take().ok_or(Alarms::INSTRUCTION)?;
                self.write(held[0], &held[1..])?;
            }
            // The factory's baud rate is not the robot's, so nothing reaches it any more.
            (instruction::RESET, []) => self.dead = true,
            _ => return Err(Alarms::INSTRUCTION),
        }
        Ok(&[])
    }

    /// A write with any fault in it changes nothing.
    pub(super) fn write(&mut self, start: u8, values: &[u8]) -> Result<(), Alarms> {
        use servo::address::{GOAL, TORQUE_ENABLE};
        let span = self.span(start, values.len())?;
        if !span.clone().all(|address| self.is_writable(address)) {
            return Err(Alarms::RANGE);
        }
        let before = self.table;
        self.table[span.clone()].copy_from_slice(values);
        if self.kind == Kind::Servo {
            self.check_servo().inspect_err(|_| self.table = before)?;
            // The maker's framework relies on this: it writes goals, and never the torque switch.
            if span.contains(&GOAL.into()) {
                self.set(TORQUE_ENABLE, 1);
            }
        }
        Ok(())
    }

    fn check_servo(&self) -> Result<(), Alarms> {
        use servo::address::*;
        let gains = [D_GAIN, I_GAIN, P_GAIN].map(|gain| self.byte(gain));
        let limits = [SPEED_LIMIT, TORQUE_LIMIT].map(|limit| self.word(limit));
        if self.byte(TORQUE_ENABLE) > 1
            || gains.iter().any(|&gain| gain > servo::MOST_GAIN)
            || limits.iter().any(|&limit| limit > servo::FULL_OUTPUT)
        {
            return Err(Alarms::RANGE);
        }
        let goals = self.word(LEAST_GOAL)..=self.word(MOST_GOAL);
        if !goals.contains(&self.word(GOAL)) {
            return Err(Alarms::ANGLE_LIMIT);
        }
        Ok(())
    }

    fn span(&self, start: u8, count: usize) -> Result<Range<usize>, Alarms> {
        let size = match self.kind {
            Kind::Board => TABLE_SIZE,
            Kind::Servo => 74,
            Kind::Foot => 48,
        };
        let span = usize::from(start)..usize::from(start) + count;
        (count > 0 && span.end <= size)
            .then_some(span)
            .ok_or(Alarms::RANGE)
    }

    /// The id and the baud rate are left out, since their effects are not emulated.
    fn is_writable(&self, address: usize) -> bool {
        let first_sensed = match self.kind {
            Kind::Board => board::address::BUTTONS,
            Kind::Servo => servo::address::POSITION,
            Kind::Foot => foot::address::CELLS[0],
        };
        (address::RETURN_DELAY.into()..first_sensed.into()).contains(&address)
    }
}
