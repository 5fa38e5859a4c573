//! The force sensors in the feet, which not every robot has.

use super::Block;

/// The left and the right foot's ids.
pub const IDS: [u8; 2] = [112, 111];
/// The greatest count of the centre of pressure.
pub const MOST_CENTRE: u8 = 254;

pub(crate) const MODEL: u16 = 0x0154;
/// The centre of a foot that bears no load.
pub(crate) const UNLOADED: u8 = 255;

pub(crate) mod address {
    pub(crate) const CELLS: [u8; 4] = [26, 28, 30, 32];
    pub(crate) const CENTRE: [u8; 2] = [34, 35];
}

pub(crate) const BLOCK: Block = Block {
    start: address::CELLS[0],
    count: 10,
};

/// What a foot measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The force on each corner, in millinewtons.
    pub cells: [u16; 4],
    /// The centre of pressure across and along the foot, from 0 to [`MOST_CENTRE`], or `None` in
    /// the air. By NUbots' driver, on the left foot the counts grow to the left and ahead. The
    /// right foot's sensor is turned half round.
    pub centre: Option<[u8; 2]>,
}

impl Reading {
    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let centre = address::CENTRE.map(|address| BLOCK.byte(bytes, address));
        Self {
            cells: address::CELLS.map(|address| BLOCK.word(bytes, address)),
            centre: (!centre.contains(&UNLOADED)).then_some(centre),
        }
    }
}
