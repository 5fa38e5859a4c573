//! Why a message could not be encoded or decoded.

use std::fmt;

use crate::RosType;

/// A message that cannot be encoded, or a payload that cannot be decoded.
///
/// ```
/// # use nuclear_ros_interfaces::{RosMessage, msg::std_msgs::Header};
/// let error = Header::decode(&[0, 1, 0, 0, 7, 0, 0, 0]).unwrap_err();
/// assert_eq!(error.to_string(), "std_msgs/msg/Header.stamp.nanosec: the payload ends too soon");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CdrError(Box<Details>);

// Boxed, so that the result of reading a number fits in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: CdrErrorKind,
    /// Grows at the front as the error leaves each field.
    path: String,
}

/// The cause of a [`CdrError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CdrErrorKind {
    /// The payload ends inside the message.
    #[error("the payload ends too soon")]
    Truncated,
    /// The payload's first two bytes, given here, name an encoding other than plain CDR.
    #[error("the payload starts with {0:02x?}, which is not plain CDR")]
    UnknownEncoding([u8; 2]),
    /// A string or sequence claims this length, and the payload is too short for it.
    #[error("the payload is too short for the claimed length of {0}")]
    ImpossibleLength(u32),
    /// A string or sequence is longer than its field allows.
    #[error("the length {length} is above the bound of {bound}")]
    #[non_exhaustive]
    AboveBound {
        /// In elements, bytes of a string, or UTF-16 units of a wide string.
        length: usize,
        /// The field's bound, or the most that CDR can count.
        bound: u32,
    },
    /// A `bool` is this byte, and not 0 or 1.
    #[error("a bool must be 0 or 1, found {0}")]
    InvalidBool(u8),
    /// A string is not UTF-8, or a wide string is not UTF-16.
    #[error("the string is not valid Unicode")]
    InvalidText,
    /// A received string does not end with a NUL.
    #[error("the string lacks its final NUL")]
    Unterminated,
    /// A string to be sent holds a NUL, at which ROS would cut it short.
    #[error("the string holds a NUL, which ROS cannot carry")]
    InteriorNul,
}

impl CdrError {
    /// The cause.
    pub fn kind(&self) -> CdrErrorKind {
        self.0.kind
    }

    #[cold]
    pub(crate) fn in_message(self, message: &RosType) -> Self {
        self.prefixed(message.name())
    }

    #[cold]
    pub(super) fn in_field(self, name: &str) -> Self {
        self.prefixed(&format!(".{name}"))
    }

    #[cold]
    pub(super) fn at_index(self, index: usize) -> Self {
        self.prefixed(&format!("[{index}]"))
    }

    fn prefixed(mut self, prefix: &str) -> Self {
        self.0.path.insert_str(0, prefix);
        self
    }
}

impl From<CdrErrorKind> for CdrError {
    #[cold]
    fn from(kind: CdrErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            path: String::new(),
        }))
    }
}

impl fmt::Display for CdrError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Details { kind, path } if path.is_empty() => kind.fmt(f),
            Details { kind, path } => write!(f, "{path}: {kind}"),
        }
    }
}

impl std::error::Error for CdrError {}
