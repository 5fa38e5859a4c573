//! A fingerprint of what the servos were told.

use std::fmt;

use crate::platform::{Goal, ServoGoals};

/// The 64-bit FNV-1a hash of every goal, in order. Unlike the standard library's hashers, it is the
/// same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub(super) fn add(&mut self, goals: &ServoGoals) {
        for (joint, goal) in goals.0.iter() {
            match *goal {
                Some(Goal::Reach { angle, stiffness }) => {
                    self.write([joint.id(), 1]);
                    self.write(angle.to_le_bytes());
                    self.write(stiffness.to_le_bytes());
                }
                Some(Goal::Relax) => self.write([joint.id(), 0]),
                None => {}
            }
        }
    }

    fn write(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
