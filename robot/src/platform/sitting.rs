//! The way from any upright pose to a relaxed seat.

use std::f32::consts::PI;
use std::time::Duration;

use darwin_body::{Joint, Joints, Side};
use nalgebra::Vector3;

use super::Goal;

/// A full squat. Relaxed, knees and ankles rest on their stops, and the torso is balanced over the hips.
pub const SITTING: Joints<f32> = {
    // Shoulder pitch and roll, elbow; hip yaw, roll and pitch, knee, ankle pitch and roll.
    let left = [-5.0f32, 15.0, -30.0, 0.0, 0.0, -53.0, 130.0, -79.0, 0.0];
    let mirror = [1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0, -1.0];
    let mut angles = [0.0; 20];
    let mut pair = 0;
    while pair < left.len() {
        angles[2 * pair] = (mirror[pair] * left[pair]).to_radians();
        angles[2 * pair + 1] = left[pair].to_radians();
        pair += 1;
    }
    angles[Joint::HeadTilt as usize] = 30f32.to_radians();
    Joints(angles)
};

// When each stage ends, in seconds.
/// Both feet come down, quickly, since a robot in mid-stride cannot stand on one.
const PLANTED: f32 = 0.15;
const LOWERED: f32 = 1.5;
/// The gains fade, so that the body settles and does not drop.
const SOFTENED: f32 = 1.8;
/// The driver repeats each command within this time, in case the first was lost.
const RELAXED: f32 = 2.0;

/// The ankles turn by the torso's rates of roll and pitch times this many seconds, as in a walk.
const DAMPING: f32 = 0.095;
/// A lifted foot lands further ahead, as in the walk that was cut short: each leg swings by this
/// share of the difference between the knees, and at most by this many radians.
const REACH: f32 = 0.2;
const MOST_REACH: f32 = 0.1;

/// One sitting down.
#[derive(Clone, Debug, Default)]
pub(super) struct Sitting {
    seconds: f32,
    /// Where each joint started.
    start: Joints<Option<f32>>,
}

impl Sitting {
    /// The goals after `step` more. `angles` says where each joint is held, if that is known.
    pub(super) fn advance(
        &mut self,
        step: Duration,
        angles: &Joints<Option<f32>>,
        upright: bool,
        angular_rate: Vector3<f32>,
    ) -> Joints<Option<Goal>> {
        self.seconds += step.as_secs_f32();
        if !upright {
            self.seconds = self.seconds.max(SOFTENED);
        }
        if self.seconds >= SOFTENED {
            return Joints([Some(Goal::Relax); 20]);
        }
        self.start = Joints::from_fn(|joint| self.start[joint].or(angles[joint]));
        let planted = self.planted();
        let mut balance = Joints::<f32>::default();
        for &[.., ankle_pitch, ankle_roll] in Side::BOTH.map(Side::leg) {
            balance[ankle_pitch] = DAMPING * angular_rate.y;
            balance[ankle_roll] = DAMPING * angular_rate.x;
        }
        Joints::from_fn(|joint| {
            let angle = blend(
                self.start[joint]?,
                planted[joint]?,
                self.eased(0.0, PLANTED),
            );
            Some(Goal::Reach {
                angle: blend(angle, SITTING[joint], self.eased(PLANTED, LOWERED)) + balance[joint],
                stiffness: 1.0 - self.eased(LOWERED, SOFTENED),
            })
        })
    }

    pub(super) fn is_done(&self) -> bool {
        self.seconds >= RELAXED
    }

    /// The starting pose with both legs equally long, both soles level, and straight seen from the
    /// front. The stride stays open, since feet that close up would not stop the robot tipping over.
    fn planted(&self) -> Joints<Option<f32>> {
        let mut pose = self.start;
        let legs = Side::BOTH.map(Side::leg);
        for &[hip_yaw, hip_roll, .., ankle_roll] in legs {
            for joint in [hip_yaw, hip_roll, ankle_roll] {
                pose[joint] = Some(0.0);
            }
        }
        let pitches = |&[_, _, hip, knee, ankle, _]: &[Joint; 6]| {
            Some(Vector3::new(
                self.start[hip]?,
                self.start[knee]?,
                self.start[ankle]?,
            ))
        };
        let [Some(left), Some(right)] = legs.map(pitches) else {
            return pose;
        };
        let mean = (left + right) / 2.0;
        // How far a leg's line from hip to ankle is turned back.
        let back = |leg: Vector3<f32>| leg.x + leg.y / 2.0;
        let reach = (REACH * (right.y - left.y)).clamp(-MOST_REACH, MOST_REACH);
        let half_stride = (back(left) - back(right)) / 2.0 + reach;
        for (leg, swing) in legs.into_iter().zip([half_stride, -half_stride]) {
            let angles = mean + Vector3::new(swing, 0.0, -swing);
            for (&joint, &angle) in leg[2..5].iter().zip(&angles) {
                pose[joint] = Some(angle);
            }
        }
        pose
    }

    /// From 0 to 1 between two times, along half a cosine.
    fn eased(&self, from: f32, to: f32) -> f32 {
        let share = ((self.seconds - from) / (to - from)).clamp(0.0, 1.0);
        (1.0 - (PI * share).cos()) / 2.0
    }
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
