//! What there is to see at one instant.

use std::time::Duration;

use darwin_body::Joints;
use glam::{Affine3A, Quat};
use nalgebra::Isometry3;

/// Everything that moves, as one robot's camera finds it. A [`Renderer`](super::Renderer) draws it
/// without holding up the world.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) time: Duration,
    pub(crate) camera: Affine3A,
    pub(crate) ball: Affine3A,
    pub(crate) ball_radius: f32,
    pub(crate) figures: Vec<Figure>,
    /// Which of the figures has the camera.
    pub(crate) viewer: usize,
}

impl Scene {
    /// The same scene through a camera with this pose on the field, which looks along its x.
    pub fn seen_from(mut self, camera: &Isometry3<f32>) -> Self {
        self.camera = affine(camera);
        self
    }
}

/// Where a robot's links are on the field.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub(super) torso: Affine3A,
    pub(super) links: Joints<Affine3A>,
}

impl Figure {
    pub(crate) fn new(torso: &Isometry3<f32>, links: &Joints<Isometry3<f32>>) -> Self {
        Self {
            torso: affine(torso),
            links: Joints(links.0.each_ref().map(affine)),
        }
    }
}

pub(crate) fn affine(pose: &Isometry3<f32>) -> Affine3A {
    let (turn, place): ([f32; 4], [f32; 3]) =
        (pose.rotation.coords.into(), pose.translation.into());
    Affine3A::from_rotation_translation(Quat::from_array(turn), place.into())
}
