//! The MX-28 servo.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use super::Block;
use crate::packet::Alarms;

/// How many the robot has.
pub const COUNT: usize = 20;
/// Their ids.
pub const IDS: RangeInclusive<u8> = 1..=COUNT as u8;
/// The greatest position. A turn is one count more.
pub const MOST_POSITION: u16 = 4095;
/// The count of a load or a torque limit at full output.
pub const FULL_OUTPUT: u16 = 1023;
/// Radians a second for each count of speed: 0.114 rpm.
pub const SPEED_UNIT: f32 = 0.114 * TAU / 60.0;
/// The proportional gain that a servo starts with.
pub const DEFAULT_GAIN: u8 = 32;
/// The greatest gain.
pub const MOST_GAIN: u8 = 254;

pub(crate) const MODEL: u16 = 29;

pub(crate) mod address {
    pub(crate) const LEAST_GOAL: u8 = 6;
    pub(crate) const MOST_GOAL: u8 = 8;
    pub(crate) const TEMPERATURE_LIMIT: u8 = 11;
    pub(crate) const MOST_TORQUE: u8 = 14;
    /// The alarms that set the torque limit to zero.
    pub(crate) const SHUTDOWN: u8 = 18;
    pub(crate) const TORQUE_ENABLE: u8 = 24;
    pub(crate) const D_GAIN: u8 = 26;
    pub(crate) const I_GAIN: u8 = 27;
    pub(crate) const P_GAIN: u8 = 28;
    pub(crate) const GOAL: u8 = 30;
    pub(crate) const SPEED_LIMIT: u8 = 32;
    pub(crate) const TORQUE_LIMIT: u8 = 34;
    pub(crate) const POSITION: u8 = 36;
    pub(crate) const SPEED: u8 = 38;
    pub(crate) const LOAD: u8 = 40;
    pub(crate) const VOLTAGE: u8 = 42;
    pub(crate) const TEMPERATURE: u8 = 43;
}

pub(crate) const BLOCK: Block = Block {
    start: address::POSITION,
    count: 8,
};

/// In a speed or a load, this bit means clockwise, which is towards fewer counts.
const CLOCKWISE: u16 = 1 << 10;

/// What a servo measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// From 0 to [`MOST_POSITION`].
    pub position: u16,
    /// In [`SPEED_UNIT`]s towards more counts, from −1023 to 1023.
    pub speed: i16,
    /// The output towards more counts, up to [`FULL_OUTPUT`] either way.
    pub load: i16,
    /// In tenths of a volt.
    pub voltage: u8,
    /// In degrees Celsius.
    pub temperature: u8,
    /// What it complains of.
    pub alarms: Alarms,
}

/// Centred, still and well.
impl Default for Reading {
    fn default() -> Self {
        Self {
            position: 2048,
            speed: 0,
            load: 0,
            voltage: 120,
            temperature: 35,
            alarms: Alarms::default(),
        }
    }
}

impl Reading {
    /// `None` for values that no servo gives, since one damaged packet in 256 passes the checksum.
    pub(crate) fn decode(alarms: Alarms, bytes: &[u8]) -> Option<Self> {
        let position = BLOCK.word(bytes, address::POSITION);
        Some(Self {
            position: (position <= MOST_POSITION).then_some(position)?,
            speed: signed(BLOCK.word(bytes, address::SPEED))?,
            load: signed(BLOCK.word(bytes, address::LOAD))?,
            voltage: BLOCK.byte(bytes, address::VOLTAGE),
            temperature: BLOCK.byte(bytes, address::TEMPERATURE),
            alarms,
        })
    }
}

fn signed(word: u16) -> Option<i16> {
    let magnitude = (word % CLOCKWISE).cast_signed();
    match word / CLOCKWISE {
        0 => Some(magnitude),
        1 => Some(-magnitude),
        _ => None,
    }
}

/// A speed or a load as the servo gives it.
pub(crate) fn sign_and_magnitude(value: i16) -> u16 {
    value.unsigned_abs().min(CLOCKWISE - 1) | if value < 0 { CLOCKWISE } else { 0 }
}
