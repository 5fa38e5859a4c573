//! The way from any upright pose to a relaxed seat.

use std::f32::consts::PI;
use std::time::Duration;

use darwin_body::{Joint, Joints, Side};

use super::Goal;

/// A full squat. Relaxed, the knees rest on their stops, and the weight is over the middle of the soles.
pub const SITTING: Joints<f32> = {
    // Shoulder pitch and roll, elbow; hip yaw, roll and pitch, knee, ankle pitch and roll.
    let left = [-5.0f32, 15.0, -30.0, 0.0, 0.0, -67.0, 130.0, -72.0, 0.0];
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
/// The feet come side by side, quickly, since a robot in mid-stride cannot stand on one.
const GATHERED: f32 = 0.3;
const LOWERED: f32 = 1.5;
/// The gains fade, so that the body settles and does not drop.
const SOFTENED: f32 = 1.8;
/// The driver repeats each command within this time, in case the first was lost.
const RELAXED: f32 = 2.0;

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
    ) -> Joints<Option<Goal>> {
        self.seconds += step.as_secs_f32();
        if !upright {
            self.seconds = self.seconds.max(SOFTENED);
        }
        if self.seconds >= SOFTENED {
            return Joints([Some(Goal::Relax); 20]);
        }
        self.start = Joints::from_fn(|joint| self.start[joint].or(angles[joint]));
        let gathered = self.gathered();
        Joints::from_fn(|joint| {
            let angle = blend(
                self.start[joint]?,
                gathered[joint]?,
                self.eased(0.0, GATHERED),
            );
            Some(Goal::Reach {
                angle: blend(angle, SITTING[joint], self.eased(GATHERED, LOWERED)),
                stiffness: 1.0 - self.eased(LOWERED, SOFTENED),
            })
        })
    }

    pub(super) fn is_done(&self) -> bool {
        self.seconds >= RELAXED
    }

    /// The starting pose with both legs alike, and straight seen from the front.
    fn gathered(&self) -> Joints<Option<f32>> {
        let mut pose = self.start;
        for side in Side::BOTH {
            let &[hip_yaw, hip_roll, .., ankle_roll] = side.leg();
            for joint in [hip_yaw, hip_roll, ankle_roll] {
                pose[joint] = Some(0.0);
            }
            for (&joint, &twin) in side.leg()[2..5].iter().zip(&side.other().leg()[2..5]) {
                if let (Some(own), Some(twin)) = (self.start[joint], self.start[twin]) {
                    pose[joint] = Some(own.midpoint(twin));
                }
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
