//! The twenty joints, and a value for each.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A joint, in the order of the servos' ids.
///
/// Its angle is a right-handed turn about the x (roll), y (pitch, elbow, knee, tilt) or z (yaw, pan)
/// axis, with x ahead, y to the left and z up. At zero the legs are straight, the arms hang straight
/// down and the camera is level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Joint {
    RightShoulderPitch,
    LeftShoulderPitch,
    RightShoulderRoll,
    LeftShoulderRoll,
    RightElbow,
    LeftElbow,
    RightHipYaw,
    LeftHipYaw,
    RightHipRoll,
    LeftHipRoll,
    RightHipPitch,
    LeftHipPitch,
    RightKnee,
    LeftKnee,
    RightAnklePitch,
    LeftAnklePitch,
    RightAnkleRoll,
    LeftAnkleRoll,
    HeadPan,
    HeadTilt,
}

impl Joint {
    /// Every joint, in the order of the servos' ids.
    pub const ALL: [Self; 20] = [
        Self::RightShoulderPitch,
        Self::LeftShoulderPitch,
        Self::RightShoulderRoll,
        Self::LeftShoulderRoll,
        Self::RightElbow,
        Self::LeftElbow,
        Self::RightHipYaw,
        Self::LeftHipYaw,
        Self::RightHipRoll,
        Self::LeftHipRoll,
        Self::RightHipPitch,
        Self::LeftHipPitch,
        Self::RightKnee,
        Self::LeftKnee,
        Self::RightAnklePitch,
        Self::LeftAnklePitch,
        Self::RightAnkleRoll,
        Self::LeftAnkleRoll,
        Self::HeadPan,
        Self::HeadTilt,
    ];

    /// Its servo's id on the bus, from 1 to 20.
    pub const fn id(self) -> u8 {
        self as u8 + 1
    }

    /// The joint whose servo has this id.
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.get(usize::from(id).checked_sub(1)?).copied()
    }

    /// Its name in the URDF, in YAML and in ROS.
    pub const fn name(self) -> &'static str {
        match self {
            Self::RightShoulderPitch => "right_shoulder_pitch",
            Self::LeftShoulderPitch => "left_shoulder_pitch",
            Self::RightShoulderRoll => "right_shoulder_roll",
            Self::LeftShoulderRoll => "left_shoulder_roll",
            Self::RightElbow => "right_elbow",
            Self::LeftElbow => "left_elbow",
            Self::RightHipYaw => "right_hip_yaw",
            Self::LeftHipYaw => "left_hip_yaw",
            Self::RightHipRoll => "right_hip_roll",
            Self::LeftHipRoll => "left_hip_roll",
            Self::RightHipPitch => "right_hip_pitch",
            Self::LeftHipPitch => "left_hip_pitch",
            Self::RightKnee => "right_knee",
            Self::LeftKnee => "left_knee",
            Self::RightAnklePitch => "right_ankle_pitch",
            Self::LeftAnklePitch => "left_ankle_pitch",
            Self::RightAnkleRoll => "right_ankle_roll",
            Self::LeftAnkleRoll => "left_ankle_roll",
            Self::HeadPan => "head_pan",
            Self::HeadTilt => "head_tilt",
        }
    }
}

impl fmt::Display for Joint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One `T` for each [`Joint`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joints<T>(pub [T; 20]);

impl<T> Joints<T> {
    /// Asks for each joint's value.
    pub fn from_fn(value: impl FnMut(Joint) -> T) -> Self {
        Self(Joint::ALL.map(value))
    }

    /// Each joint with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Joint, &T)> {
        Joint::ALL.into_iter().zip(&self.0)
    }
}

impl<T: fmt::Debug> fmt::Debug for Joints<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<T> Index<Joint> for Joints<T> {
    type Output = T;

    fn index(&self, joint: Joint) -> &T {
        &self.0[joint as usize]
    }
}

impl<T> IndexMut<Joint> for Joints<T> {
    fn index_mut(&mut self, joint: Joint) -> &mut T {
        &mut self.0[joint as usize]
    }
}
