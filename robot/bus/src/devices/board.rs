//! The CM-730 board, which powers the servos and carries the inertial sensors and the buttons.

use super::Block;

/// Its id.
pub const ID: u8 = 200;
/// The count of the gyro or the accelerometer that means zero.
pub const ZERO: u16 = 512;
/// Their greatest count.
pub const MOST_COUNT: u16 = 1023;
/// The accelerometer's counts for each g.
pub const COUNTS_PER_G: f32 = 128.0;

pub(crate) const MODEL: u16 = 0x7300;

pub(crate) mod address {
    pub(crate) const SERVO_POWER: u8 = 24;
    pub(crate) const BUTTONS: u8 = 30;
    /// X, Y and Z, which the table holds backwards.
    pub(crate) const GYRO: [u8; 3] = [42, 40, 38];
    pub(crate) const ACCELEROMETER: [u8; 3] = [44, 46, 48];
    pub(crate) const VOLTAGE: u8 = 50;
}

pub(crate) const BLOCK: Block = Block {
    start: address::SERVO_POWER,
    count: address::VOLTAGE - address::SERVO_POWER + 1,
};

/// What the board measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// About the chip's own X, Y and Z. Less [`ZERO`], the rate about ahead, left and up is (−X, −Y, Z).
    pub gyro: [u16; 3],
    /// Along the chip's own X, Y and Z. Less [`ZERO`], the specific force ahead, left and up is (Y, −X, Z).
    pub accelerometer: [u16; 3],
    /// Whether the MODE button is down.
    pub mode: bool,
    /// Whether the START button is down.
    pub start: bool,
    /// The supply, in tenths of a volt.
    pub voltage: u8,
}

/// Upright and still.
impl Default for Reading {
    fn default() -> Self {
        Self {
            gyro: [ZERO; 3],
            accelerometer: [ZERO, ZERO, ZERO + COUNTS_PER_G as u16],
            mode: false,
            start: false,
            voltage: 120,
        }
    }
}

impl Reading {
    /// With whether the servos have power. `None` for values that the board never gives.
    pub(crate) fn decode(bytes: &[u8]) -> Option<(Self, bool)> {
        let buttons = BLOCK.byte(bytes, address::BUTTONS);
        let reading = Self {
            gyro: address::GYRO.map(|address| BLOCK.word(bytes, address)),
            accelerometer: address::ACCELEROMETER.map(|address| BLOCK.word(bytes, address)),
            mode: buttons & 1 != 0,
            start: buttons & 2 != 0,
            voltage: BLOCK.byte(bytes, address::VOLTAGE),
        };
        let mut counts = reading.gyro.iter().chain(&reading.accelerometer);
        let powered = BLOCK.byte(bytes, address::SERVO_POWER) != 0;
        counts
            .all(|&count| count <= MOST_COUNT)
            .then_some((reading, powered))
    }
}
