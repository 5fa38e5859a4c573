//! The packets of Dynamixel protocol 1.0, as ROBOTIS's e-Manual gives them.
//!
//! A packet is `FF FF id length code parameters… checksum`. Nothing is escaped, so a header can
//! turn up in the data, and only the checksum tells a packet from noise.

use std::fmt;

/// The id that every device listens to.
pub const BROADCAST: u8 = 0xFE;
/// The bytes of a packet besides its parameters.
pub const OVERHEAD: usize = 6;
/// The most parameters that the length byte can count.
pub const MOST_PARAMETERS: usize = 253;

const HEADER: [u8; 2] = [0xFF, 0xFF];

/// The codes of requests.
pub mod instruction {
    /// Asks for an empty reply.
    pub const PING: u8 = 0x01;
    /// Takes an address and a count.
    pub const READ: u8 = 0x02;
    /// Takes an address and bytes.
    pub const WRITE: u8 = 0x03;
    /// A write that is held until [`ACTION`].
    pub const REG_WRITE: u8 = 0x04;
    /// Carries out the held write.
    pub const ACTION: u8 = 0x05;
    /// Restores the factory's values, id and baud rate included.
    pub const RESET: u8 = 0x06;
    /// Takes an address and a count, then an id and that many bytes for each device.
    pub const SYNC_WRITE: u8 = 0x83;
    /// Takes a zero, then a count, an id and an address for each device.
    pub const BULK_READ: u8 = 0x92;
}

/// The code of a reply: what the device has to complain of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Alarms(pub u8);

impl Alarms {
    /// The supply is outside its limits.
    pub const VOLTAGE: Self = Self(1 << 0);
    /// A goal was outside the angle limits.
    pub const ANGLE_LIMIT: Self = Self(1 << 1);
    /// It is past its temperature limit.
    pub const OVERHEATING: Self = Self(1 << 2);
    /// A value or address was out of range.
    pub const RANGE: Self = Self(1 << 3);
    /// A request was damaged.
    pub const CHECKSUM: Self = Self(1 << 4);
    /// It cannot hold its load.
    pub const OVERLOAD: Self = Self(1 << 5);
    /// A request made no sense.
    pub const INSTRUCTION: Self = Self(1 << 6);

    /// Whether any of `alarms` is raised.
    pub const fn any_of(self, alarms: Self) -> bool {
        self.0 & alarms.0 != 0
    }
}

impl fmt::Display for Alarms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 7] = [
            "voltage",
            "angle limit",
            "overheating",
            "range",
            "checksum",
            "overload",
            "instruction",
        ];
        let raised = (0..).zip(NAMES).filter(|(bit, _)| self.0 >> bit & 1 == 1);
        for (index, (_, name)) in raised.enumerate() {
            write!(f, "{}{name}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

/// A request or a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packet<'a> {
    /// The device that it is for, or from.
    pub id: u8,
    /// An [`instruction`] in a request, and [`Alarms`] in a reply.
    pub code: u8,
    /// At most [`MOST_PARAMETERS`] bytes. Words are little-endian.
    pub parameters: &'a [u8],
}

/// Appends a packet to `bytes`.
///
/// # Panics
/// If there are more than [`MOST_PARAMETERS`].
pub fn encode(bytes: &mut Vec<u8>, id: u8, code: u8, parameters: impl IntoIterator<Item = u8>) {
    bytes.extend(HEADER);
    let start = bytes.len();
    bytes.extend([id, 0, code]);
    bytes.extend(parameters);
    let length = bytes.len() - start - 1;
    bytes[start + 1] = u8::try_from(length).expect("a packet holds at most 253 parameters");
    bytes.push(checksum(&bytes[start..]));
}

fn checksum(bytes: &[u8]) -> u8 {
    !bytes
        .iter()
        .fold(0, |sum: u8, &byte| sum.wrapping_add(byte))
}

/// Finds packets in a stream of bytes, and skips whatever lies between them.
#[derive(Debug, Default)]
pub struct Reader {
    bytes: Vec<u8>,
    /// How many of them have been dealt with.
    taken: usize,
}

impl Reader {
    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.taken));
        self.bytes.extend_from_slice(bytes);
    }

    /// Forgets the bytes that it holds.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.taken = 0;
    }

    /// The next whole packet, or `None` until more bytes come.
    ///
    /// `expected` is asked about each header's id and number of parameters. Refusing the impossible
    /// ones keeps a damaged length from holding up the packets behind it.
    pub fn next_packet(&mut self, expected: impl Fn(u8, usize) -> bool) -> Option<Packet<'_>> {
        loop {
            let rest = &self.bytes[self.taken..];
            let &[first, second, id, length] = rest.first_chunk()?;
            let count = usize::from(length).checked_sub(2);
            let is_header = [first, second] == HEADER && id != 0xFF;
            if let Some(count) = count.filter(|&count| is_header && expected(id, count)) {
                let (&sum, body) = rest.get(HEADER.len()..count + OVERHEAD)?.split_last()?;
                if sum == checksum(body) {
                    self.taken += count + OVERHEAD;
                    return Some(Packet {
                        id,
                        code: body[2],
                        parameters: &body[3..],
                    });
                }
            }
            // One byte only: a true packet may begin inside a false one.
            self.taken += 1;
        }
    }
}
