//! What the servos are told.

use darwin_body::Joints;
use nuclear_ros::Message;

/// New goals for some servos. The others keep theirs.
#[derive(Clone, Debug, Default, PartialEq, Message)]
pub struct ServoGoals(pub Joints<Option<Goal>>);

/// What one servo is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Go to an angle, as fast as it can. The platform clamps the angle to the joint's limits.
    Reach {
        /// In radians.
        angle: f32,
        /// How hard it pulls, where 1 is the maker's gain.
        stiffness: f32,
    },
    /// Switch the motor off.
    Relax,
}

impl Goal {
    /// Goes to `angle` with the maker's gain.
    pub const fn at(angle: f32) -> Self {
        Self::Reach {
            angle,
            stiffness: 1.0,
        }
    }

    /// Whether it is free of NaN and infinity. The platform refuses any other.
    pub const fn is_finite(self) -> bool {
        match self {
            Self::Reach { angle, stiffness } => angle.is_finite() && stiffness.is_finite(),
            Self::Relax => true,
        }
    }
}
