//! How each servo sits in its joint. The signs and zeros are those of ROBOTIS's framework and URDF.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use crate::Joint::{self, *};
use crate::Joints;

const CENTRE: f32 = 2048.0;
const LAST_COUNT: f32 = 4095.0;

/// Turns a servo's position count into its joint's angle, and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mounting {
    /// Each joint's angle with its servo at the centre.
    zeros: Joints<f32>,
}

impl Mounting {
    /// The angle of one count.
    pub const STEP: f32 = TAU / 4096.0;

    /// How far the camera looks down with its servo at the centre, by ROBOTIS's framework.
    pub const HEAD_TILT_ZERO: f32 = 40f32.to_radians();

    /// A robot that is built exactly as drawn.
    pub const NOMINAL: Self = Self::new(&Joints([0.0; 20]), Self::HEAD_TILT_ZERO);

    /// A robot whose joints are each truly at the nominal angle plus their offset, and whose camera
    /// looks down by `head_tilt_zero` with its servo at the centre. All are in radians.
    pub const fn new(offsets: &Joints<f32>, head_tilt_zero: f32) -> Self {
        let mut zeros = offsets.0;
        zeros[RightShoulderRoll as usize] -= FRAC_PI_4;
        zeros[LeftShoulderRoll as usize] += FRAC_PI_4;
        zeros[RightElbow as usize] -= FRAC_PI_2;
        zeros[LeftElbow as usize] -= FRAC_PI_2;
        zeros[HeadTilt as usize] += head_tilt_zero;
        Self {
            zeros: Joints(zeros),
        }
    }

    /// 1 if the angle rises with the count, and −1 if it falls. Speeds and loads take it too.
    pub const fn sign(joint: Joint) -> f32 {
        match joint {
            LeftShoulderPitch | LeftElbow | RightHipPitch | RightKnee | LeftAnklePitch
            | RightAnkleRoll | LeftAnkleRoll | HeadPan => 1.0,
            RightShoulderPitch | RightShoulderRoll | LeftShoulderRoll | RightElbow
            | RightHipYaw | LeftHipYaw | RightHipRoll | LeftHipRoll | LeftHipPitch | LeftKnee
            | RightAnklePitch | HeadTilt => -1.0,
        }
    }

    /// The joint's angle when its servo reads `count`.
    pub const fn angle(&self, joint: Joint, count: u16) -> f32 {
        Self::sign(joint) * (count as f32 - CENTRE) * Self::STEP + self.zeros.0[joint as usize]
    }

    /// The servo's nearest count, from 0 to 4095. This does not apply the joint's
    /// [limits](crate::Hinge::clamp), and the caller must keep NaN out.
    pub fn count(&self, joint: Joint, angle: f32) -> u16 {
        let count = CENTRE + Self::sign(joint) * (angle - self.zeros[joint]) / Self::STEP;
        count.round().clamp(0.0, LAST_COUNT) as u16
    }
}

impl Default for Mounting {
    fn default() -> Self {
        Self::NOMINAL
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Body;

    #[test]
    fn every_count_survives_the_trip_through_its_angle() {
        let mounting = Mounting::new(&Joints([0.03; 20]), 0.5);
        for joint in Joint::ALL {
            for count in 0..4096 {
                assert_eq!(mounting.count(joint, mounting.angle(joint, count)), count);
            }
        }
    }

    #[test]
    fn offsets_and_the_head_tilt_zero_add_to_the_angle() {
        let mounting = Mounting::new(&Joints([0.25; 20]), 0.5);
        assert_eq!(mounting.angle(LeftKnee, 2048), 0.25);
        assert_eq!(mounting.angle(HeadTilt, 2048), 0.75);
    }

    #[test]
    fn an_angle_past_the_servos_range_gives_its_end() {
        assert_eq!(Mounting::NOMINAL.count(HeadPan, 4.0), 4095);
        assert_eq!(Mounting::NOMINAL.count(HeadPan, -4.0), 0);
    }

    #[test]
    fn the_limits_in_the_urdf_are_the_published_limits_of_the_servos() {
        // In degrees of the servo, from id 3 on, as darwinop-ens/darwin-op gives them.
        let lowest = [
            -75, -135, -95, -70, -123, -53, -45, -59, -100, -29, -6, -130, -72, -80, -44, -63, -90,
            -25,
        ];
        let highest = [
            135, 75, 70, 95, 53, 123, 59, 45, 29, 100, 130, 6, 80, 72, 63, 44, 90, 55,
        ];
        for (index, &joint) in Joint::ALL[2..].iter().enumerate() {
            let limits = &Body::darwin().hinges[joint].limits;
            let mut ends = [limits.start(), limits.end()].map(|&angle| {
                let count = f32::from(Mounting::NOMINAL.count(joint, angle));
                ((count - CENTRE) * Mounting::STEP).to_degrees().round() as i32
            });
            ends.sort_unstable();
            assert_eq!(ends, [lowest[index], highest[index]], "{joint}");
        }
    }
}
