//! Notices when the robot is still, so that whatever the gyro reads is its bias.

use darwin_body::{Joints, Side};

use crate::platform::Imu;

/// The time constant of the means, in seconds.
const MEMORY: f32 = 0.2;
/// How long all must be quiet, in seconds.
const SETTLING: f32 = 0.2;
/// How far a reading may be from its mean: a few counts of the gyro, and of the accelerometer.
const RATE_BAND: f32 = 0.16;
const FORCE_BAND: f32 = 0.6;
/// A steady rate above this, in radians a second, is a turn and no bias.
pub(crate) const LARGEST_BIAS: f32 = 0.25;
/// In radians a second.
const LEG_SPEED: f32 = 0.06;

pub(super) struct RestDetector {
    mean: Imu,
    quiet_seconds: f32,
}

impl RestDetector {
    pub(super) fn new(imu: &Imu) -> Self {
        Self {
            mean: *imu,
            quiet_seconds: 0.0,
        }
    }

    /// Takes one more cycle, and says whether the robot is still.
    pub(super) fn update(&mut self, imu: &Imu, speeds: &Joints<f32>, seconds: f32) -> bool {
        let rate = imu.angular_rate - self.mean.angular_rate;
        let force = imu.specific_force - self.mean.specific_force;
        let share = seconds / (MEMORY + seconds);
        self.mean.angular_rate += rate * share;
        self.mean.specific_force += force * share;

        let mut legs = Side::BOTH.iter().flat_map(|side| side.leg());
        let is_quiet = rate.amax() < RATE_BAND
            && force.amax() < FORCE_BAND
            && self.mean.angular_rate.amax() < LARGEST_BIAS
            && legs.all(|&joint| speeds[joint].abs() < LEG_SPEED);
        self.quiet_seconds = match is_quiet {
            true => self.quiet_seconds + seconds,
            false => 0.0,
        };
        self.quiet_seconds >= SETTLING
    }
}
