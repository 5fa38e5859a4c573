//! The devices' control tables, as ROBOTIS's e-Manual gives them.

pub mod board;
pub mod foot;
pub mod servo;

/// The addresses that all the devices share.
pub(crate) mod address {
    pub(crate) const MODEL: u8 = 0;
    pub(crate) const FIRMWARE: u8 = 2;
    pub(crate) const ID: u8 = 3;
    pub(crate) const BAUD: u8 = 4;
    /// In units of 2 µs.
    pub(crate) const RETURN_DELAY: u8 = 5;
    /// 0 answers only pings, 1 reads too, and 2 everything.
    pub(crate) const RETURN_LEVEL: u8 = 16;
    /// Addresses below this one are EEPROM, and outlast the power.
    pub(crate) const RAM: u8 = 24;
}

/// A run of addresses that is read in every cycle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) start: u8,
    pub(crate) count: u8,
}

impl Block {
    /// What is read from the device with this id.
    pub(crate) fn of(id: u8) -> Option<Self> {
        match id {
            board::ID => Some(board::BLOCK),
            id if foot::IDS.contains(&id) => Some(foot::BLOCK),
            id if servo::IDS.contains(&id) => Some(servo::BLOCK),
            _ => None,
        }
    }

    fn byte(self, bytes: &[u8], address: u8) -> u8 {
        bytes[usize::from(address - self.start)]
    }

    fn word(self, bytes: &[u8], address: u8) -> u16 {
        u16::from_le_bytes([self.byte(bytes, address), self.byte(bytes, address + 1)])
    }
}
