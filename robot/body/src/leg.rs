//! Inverse kinematics of a leg, in closed form.
//!
//! The hip's three axes meet in a point, and so do the ankle's two. So the distance between those
//! points fixes the knee, the hip's place as seen from the foot fixes the ankle, and the hip turns
//! by what is left.

use nalgebra::{Point3, UnitQuaternion, Vector3};

use crate::frame::{Sole, Torso};
use crate::{Body, Joint, Side, Transform};

/// What rounding may add to the length of a straight leg, in metres.
const LENGTH_SLACK: f32 = 1e-6;
/// What rounding may add to an angle at its limit.
const ANGLE_SLACK: f32 = 1e-3;

/// Why a leg cannot put its sole somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreachable {
    /// The leg is too short.
    #[error("the sole is too far from the hip")]
    TooFar,
    /// This joint would have to leave its range.
    #[error("{0} would be past its limit")]
    PastLimit(Joint),
    /// The pose holds a NaN or an infinity.
    #[error("the sole's pose is not finite")]
    NotFinite,
}

impl Body {
    /// The angles, in the order of [`Side::leg`], that give the sole this pose with the knee forward.
    pub fn leg_angles(
        &self,
        side: Side,
        sole_to_torso: Transform<Sole, Torso>,
    ) -> Result<[f32; 6], Unreachable> {
        let [hip, _, _, knee, ankle, _] = side.leg().map(|joint| self.hinges[joint].offset);
        let (thigh, shin) = (knee.norm(), ankle.norm());

        let hip_in_sole = sole_to_torso.inverse_transform_point(&Point3::from(hip));
        let ankle_to_hip = hip_in_sole.coords + self.sole(side);
        let length = ankle_to_hip.norm();
        if !length.is_finite() {
            return Err(Unreachable::NotFinite);
        }
        if length > thigh + shin + LENGTH_SLACK {
            return Err(Unreachable::TooFar);
        }
        let cosine = (length * length - thigh * thigh - shin * shin) / (2.0 * thigh * shin);
        let knee = cosine.clamp(-1.0, 1.0).acos();

        // With the toes pointed, the hip can be below the plane of the foot.
        let above = ankle_to_hip.z.signum();
        let ankle_roll = (above * ankle_to_hip.y).atan2(ankle_to_hip.z.abs());
        let hip_from_shin = (-thigh * knee.sin()).atan2(shin + thigh * knee.cos());
        let hip_from_foot = ankle_to_hip.x.atan2(above * ankle_to_hip.yz().norm());
        let ankle_pitch = hip_from_shin - hip_from_foot;

        let thigh_to_torso = sole_to_torso.rotation
            * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), -ankle_roll)
            * UnitQuaternion::from_axis_angle(&Vector3::y_axis(), -ankle_pitch - knee);
        let turn = thigh_to_torso.to_rotation_matrix();
        let hip_yaw = (-turn[(0, 1)]).atan2(turn[(1, 1)]);
        let hip_roll = turn[(2, 1)].clamp(-1.0, 1.0).asin();
        let hip_pitch = (-turn[(2, 0)]).atan2(turn[(2, 2)]);

        let angles = [hip_yaw, hip_roll, hip_pitch, knee, ankle_pitch, ankle_roll];
        for (&joint, angle) in side.leg().iter().zip(angles) {
            if (self.hinges[joint].clamp(angle) - angle).abs() > ANGLE_SLACK {
                return Err(Unreachable::PastLimit(joint));
            }
        }
        Ok(angles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Joints, Point, Rotation};

    #[test]
    fn inverse_kinematics_undoes_forward_kinematics() {
        let body = Body::darwin();
        let mut random = fastrand::Rng::with_seed(1);
        let mut checked = 0;
        for side in Side::BOTH.repeat(5000) {
            let angles = Joints::from_fn(|joint| {
                let limits = &body.hinges[joint].limits;
                limits.start() + random.f32() * (limits.end() - limits.start())
            });
            let leg = side.leg().map(|joint| angles[joint]);
            // A straight knee, and a hip on the ankle's roll axis, have more than one solution.
            let [_, _, _, knee, ankle_pitch, _] = leg;
            if knee < 0.05 || (ankle_pitch + knee / 2.0).cos().abs() < 0.05 {
                continue;
            }
            let found = body.leg_angles(side, body.posture(&angles).sole_to_torso(side));
            let mut errors = found.unwrap().into_iter().zip(leg).map(|(a, b)| a - b);
            assert!(errors.all(|it| it.abs() < 1e-3), "{found:?} for {leg:?}");
            checked += 1;
        }
        assert!(checked > 9000);
    }

    #[test]
    fn any_pose_is_either_reached_or_refused() {
        let body = Body::darwin();
        let mut random = fastrand::Rng::with_seed(2);
        let mut within = |bound: f32| (2.0 * random.f32() - 1.0) * bound;
        let mut reached = 0;
        for side in Side::BOTH.repeat(5000) {
            let wanted = Transform::new(
                Point::new(within(0.15), within(0.15), within(0.15) - 0.25),
                Rotation::from_roll_pitch_yaw(within(1.0), within(1.0), within(1.0)),
            );
            let Ok(leg) = body.leg_angles(side, wanted) else {
                continue;
            };
            let mut angles = Joints::default();
            for (&joint, angle) in side.leg().iter().zip(leg) {
                angles[joint] = angle;
            }
            let error = wanted.inverse() * body.posture(&angles).sole_to_torso(side);
            assert!(error.translation.vector.norm() < 1e-5 && error.rotation.angle() < 1e-4);
            reached += 1;
        }
        assert!(reached > 1000, "{reached}");
    }

    #[test]
    fn a_straight_leg_is_reached_and_a_refusal_gives_its_cause() {
        let body = Body::darwin();
        let straight = body.posture(&Joints::default()).sole_to_torso(Side::Left);
        let raised = |height| {
            let position = straight.position() + crate::Vector::new(0.0, 0.0, height);
            body.leg_angles(Side::Left, Transform::new(position, Rotation::default()))
        };
        assert!(raised(0.0).unwrap().iter().all(|angle| angle.abs() < 2e-3));
        assert_eq!(raised(-0.001), Err(Unreachable::TooFar));
        assert_eq!(raised(0.12), Err(Unreachable::PastLimit(Joint::LeftKnee)));
        assert_eq!(raised(f32::NAN), Err(Unreachable::NotFinite));
    }
}
