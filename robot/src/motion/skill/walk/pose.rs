//! From a moment of the gait to the joints' goals.

use darwin_body::frame::Torso;
use darwin_body::{Body, Joints, Point, Rotation, STANCE, Side, Transform, Unreachable, Vector};

use super::gait::Footwork;
use super::settings::WalkSettings;
use crate::platform::Goal;

/// Level with the ground, midway between the soles of the stance. It moves with the torso.
enum Stance {}

/// Places the legs and the arms.
pub(super) struct Poser {
    stance_to_torso: Transform<Stance, Torso>,
    half_width: f32,
}

impl Default for Poser {
    fn default() -> Self {
        let posture = Body::darwin().posture(&STANCE);
        let [left, right] = Side::BOTH.map(|side| posture.sole_to_torso(side));
        Self {
            stance_to_torso: Transform::from_raw(left.blend(right, 0.5).raw()),
            half_width: (left.position() - right.position()).norm() / 2.0,
        }
    }
}

impl Poser {
    /// The goals of every joint but the head's, with the gyro's feedback.
    pub(super) fn goals(
        &self,
        footwork: &Footwork,
        angular_rate: Vector<Torso>,
        settings: &WalkSettings,
    ) -> Result<Joints<Goal>, Unreachable> {
        let mut goals = Joints::from_fn(|joint| Goal::at(STANCE[joint]));
        let (roll_rate, pitch_rate) = (angular_rate.x, angular_rate.y);
        let gains = &settings.balance;
        for side in Side::BOTH {
            let [hip_yaw, hip_roll, hip_pitch, knee, ankle_pitch, ankle_roll] =
                self.leg(side, footwork, settings)?;
            let supports = f32::from(side != footwork.swinging);
            let hip_lift = supports * side.sign() * settings.hip_lift * footwork.lift;
            let balanced = [
                hip_yaw,
                hip_roll + gains.hip_roll * roll_rate + hip_lift,
                hip_pitch,
                knee + gains.knee * pitch_rate,
                ankle_pitch + gains.ankle_pitch * pitch_rate,
                ankle_roll + gains.ankle_roll * roll_rate,
            ];
            for (&joint, angle) in side.leg().iter().zip(balanced) {
                goals[joint] = Goal::at(angle);
            }

            let swing = settings.arm_swing * side.sign() * footwork.spread.x;
            for (&joint, turn) in side.arm().iter().zip([swing, 0.0, 0.0]) {
                goals[joint] = Goal::Reach {
                    angle: STANCE[joint] + turn,
                    stiffness: settings.arm_stiffness,
                };
            }
        }
        Ok(goals)
    }

    fn leg(
        &self,
        side: Side,
        footwork: &Footwork,
        settings: &WalkSettings,
    ) -> Result<[f32; 6], Unreachable> {
        let spread = side.sign() * footwork.spread;
        let height = f32::from(side == footwork.swinging) * footwork.lift * settings.foot_lift;
        let place = Point::new(spread.x, side.sign() * self.half_width + spread.y, height);
        let sole_to_stance = Transform::new(
            place - Vector::from_raw(footwork.sway),
            Rotation::from_roll_pitch_yaw(0.0, 0.0, spread.z),
        );
        Body::darwin().leg_angles(side, self.stance_to_torso * sole_to_stance)
    }
}
