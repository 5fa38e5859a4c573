//! A packet, and the header that frames it in a file.

use nuclear_ros_core::Time;
use std::fmt;

/// Every packet starts with the radioactive sign, ☢, in UTF-8.
pub(super) const MARKER: [u8; 3] = [0xE2, 0x98, 0xA2];

/// The longest payload that is read or written, in bytes. A longer one is taken for damage.
pub(super) const MAX_PAYLOAD: usize = 64 << 20;

/// The hash by which an NBS file names a type. A protobuf message's name is its full dotted one.
///
/// ```
/// use nuclear_ros::record::nbs;
///
/// assert_eq!(nbs::type_hash("message.Ping"), 0x84DC_EAA0_2F58_E18C);
/// ```
pub const fn type_hash(name: &str) -> u64 {
    xxhash_rust::const_xxh64::xxh64(name.as_bytes(), u32::from_be_bytes(*b"NUCl") as u64)
}

/// One message of an NBS file, still encoded.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// The [`type_hash`] of its type's name.
    pub type_hash: u64,
    /// When it was emitted. The file keeps whole microseconds.
    pub time: Time,
    /// Tells apart the senders of one type, such as cameras. Only the index has it, so without one
    /// it is 0.
    pub subtype: u32,
    /// When its data was valid. Only the index has it, so without one it is `time`.
    pub stamp: Time,
    /// The message's bytes, which are usually protobuf. A file holds up to 64 MiB of them.
    pub payload: Vec<u8>,
}

impl Packet {
    /// A packet of subtype 0, stamped with its time.
    pub fn new(type_hash: u64, time: Time, payload: impl Into<Vec<u8>>) -> Self {
        Self {
            type_hash,
            time,
            subtype: 0,
            stamp: time,
            payload: payload.into(),
        }
    }

    /// The bytes that it takes in a file.
    pub(super) fn size(&self) -> usize {
        Header::SIZE + self.payload.len()
    }
}

/// Gives only the length of the payload, which may be an image.
impl fmt::Debug for Packet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packet")
            .field("type_hash", &format_args!("{:#018x}", self.type_hash))
            .field("time", &self.time)
            .field("subtype", &self.subtype)
            .field("stamp", &self.stamp)
            .field("payload", &format_args!("{} bytes", self.payload.len()))
            .finish()
    }
}

/// What comes before a payload: the marker, a length, the time in microseconds and the type.
pub(super) struct Header {
    pub(super) payload_length: usize,
    pub(super) time: Time,
    pub(super) type_hash: u64,
}

impl Header {
    pub(super) const SIZE: usize = 23;

    /// The length in a file counts the time and the type too.
    const COUNTED: usize = 16;

    /// Reads the header that `bytes` start with. There is no checksum, so all that tells one from
    /// junk is its marker, and that its length and time are possible.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.strip_prefix(&MARKER)?.split_first_chunk()?;
        let (micros, rest) = rest.split_first_chunk()?;
        let payload_length = (u32::from_le_bytes(*length) as usize).checked_sub(Self::COUNTED)?;
        let micros = i64::try_from(u64::from_le_bytes(*micros)).ok()?;
        (payload_length <= MAX_PAYLOAD).then_some(Self {
            payload_length,
            time: Time::from_nanos(micros.checked_mul(1000)?),
            type_hash: u64::from_le_bytes(*rest.first_chunk()?),
        })
    }

    /// The header of a packet whose time and length a file can hold.
    pub(super) fn bytes_for(packet: &Packet) -> [u8; Self::SIZE] {
        let length = (Self::COUNTED + packet.payload.len()) as u32;
        let mut bytes = [0; Self::SIZE];
        bytes[..3].copy_from_slice(&MARKER);
        bytes[3..7].copy_from_slice(&length.to_le_bytes());
        bytes[7..15].copy_from_slice(&(packet.time.as_nanos() / 1000).to_le_bytes());
        bytes[15..].copy_from_slice(&packet.type_hash.to_le_bytes());
        bytes
    }
}
