//! Taking the servos away from motion, and giving them back.

use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

/// Makes the platform ignore [`ServoGoals`](super::ServoGoals), ease into the sitting pose and relax.
/// A robot that is not upright only relaxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Message)]
pub struct Park;

/// Ends a [`Park`], once the robot has relaxed. The servos stay relaxed until they get goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Message)]
pub struct Resume;

/// Who has the servos. The platform emits it at the start, and on each change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
pub enum Drive {
    /// They follow [`ServoGoals`](super::ServoGoals).
    Active,
    /// The robot is sitting down.
    Parking,
    /// They are relaxed.
    Parked,
}
