//! Forward kinematics: from angles to poses.

use nalgebra::{Isometry3, Translation3, Vector3};

use crate::frame::{Camera, Sole, Torso};
use crate::{Body, Joint, Joints, Point, Side, Transform};

/// Where every link is, relative to the torso.
#[derive(Clone, Debug)]
pub struct Posture<'a> {
    body: &'a Body,
    links: Joints<Isometry3<f32>>,
}

impl Body {
    /// Places every link.
    pub fn posture(&self, angles: &Joints<f32>) -> Posture<'_> {
        let mut links = Joints::<Isometry3<f32>>::default();
        for (joint, hinge) in self.hinges.iter() {
            let pose = hinge.pose(angles[joint]);
            links[joint] = hinge.parent.map_or(pose, |parent| links[parent] * pose);
        }
        Posture { body: self, links }
    }
}

impl Posture<'_> {
    /// The pose in the torso's frame of the link that `joint` turns.
    pub fn link(&self, joint: Joint) -> Isometry3<f32> {
        self.links[joint]
    }

    /// The pose of a sole.
    pub fn sole_to_torso(&self, side: Side) -> Transform<Sole, Torso> {
        let [.., ankle_roll] = *side.leg();
        Transform::from_raw(self.links[ankle_roll] * Translation3::from(self.body.sole(side)))
    }

    /// The pose of the camera.
    pub fn camera_to_torso(&self) -> Transform<Camera, Torso> {
        Transform::from_raw(self.links[Joint::HeadTilt] * Translation3::from(self.body.camera))
    }

    /// The whole robot's centre of mass.
    pub fn centre_of_mass(&self) -> Point<Torso> {
        let torso = &self.body.torso;
        let limbs = self.body.hinges.iter().map(|(joint, hinge)| {
            (self.links[joint] * hinge.link.centre_of_mass).coords * hinge.link.mass
        });
        let moment = torso.centre_of_mass.coords * torso.mass + limbs.sum::<Vector3<f32>>();
        Point::from_raw((moment / self.body.mass()).into())
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;
    use crate::{STANCE, Vector};

    #[test]
    fn the_stance_puts_the_soles_where_the_makers_gait_does() {
        let posture = Body::darwin().posture(&STANCE);
        for side in Side::BOTH {
            let sole = posture.sole_to_torso(side);
            let expected = Point::new(0.0300, 0.0377 * side.sign(), -0.3189);
            assert!((sole.position() - expected).norm() < 1e-4, "{sole:?}");
            let (_, pitch, _) = sole.rotation.euler_angles();
            assert!((pitch.to_degrees() + 12.9).abs() < 0.1);
        }
    }

    #[test]
    fn the_stance_has_its_centre_of_mass_over_the_feet() {
        let posture = Body::darwin().posture(&STANCE);
        let centre = posture.sole_to_torso(Side::Left).inverse() * posture.centre_of_mass();
        let expected = Point::new(0.0, -0.0377, 0.2);
        assert!((centre - expected).abs().max() < 0.02, "{centre:?}");
    }

    #[test]
    fn the_camera_pans_to_the_left_and_tilts_down() {
        let mut angles = Joints::default();
        angles[Joint::HeadPan] = FRAC_PI_2;
        angles[Joint::HeadTilt] = 0.5;
        let camera = Body::darwin().posture(&angles).camera_to_torso();
        let expected = Vector::new(0.0, 0.5f32.cos(), -0.5f32.sin());
        assert!((camera * Vector::new(1.0, 0.0, 0.0) - expected).norm() < 1e-6);
    }
}
