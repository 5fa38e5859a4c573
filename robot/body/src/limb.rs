//! The joints, grouped by limb.

use serde::{Deserialize, Serialize};

use crate::Joint::{self, *};

/// The robot's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Towards +y.
    Left,
    /// Towards −y.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opposite side.
    pub const fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The sign of y on this side.
    pub const fn sign(self) -> f32 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// The leg's joints from the torso down: hip yaw, roll and pitch, knee, ankle pitch and roll.
    pub const fn leg(self) -> &'static [Joint; 6] {
        match self {
            Self::Left => &[
                LeftHipYaw,
                LeftHipRoll,
                LeftHipPitch,
                LeftKnee,
                LeftAnklePitch,
                LeftAnkleRoll,
            ],
            Self::Right => &[
                RightHipYaw,
                RightHipRoll,
                RightHipPitch,
                RightKnee,
                RightAnklePitch,
                RightAnkleRoll,
            ],
        }
    }

    /// The arm's joints from the torso down: shoulder pitch and roll, elbow.
    pub const fn arm(self) -> &'static [Joint; 3] {
        match self {
            Self::Left => &[LeftShoulderPitch, LeftShoulderRoll, LeftElbow],
            Self::Right => &[RightShoulderPitch, RightShoulderRoll, RightElbow],
        }
    }
}

/// A chain of joints that starts at the torso.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limb {
    /// Six joints.
    Leg(Side),
    /// Three joints.
    Arm(Side),
    /// Pan and tilt.
    Head,
}

impl Limb {
    /// Its joints, from the torso outwards.
    pub const fn joints(self) -> &'static [Joint] {
        match self {
            Self::Leg(side) => side.leg(),
            Self::Arm(side) => side.arm(),
            Self::Head => &[HeadPan, HeadTilt],
        }
    }
}
