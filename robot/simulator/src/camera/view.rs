//! A pinhole camera's view of the field's frame.

use glam::{Affine3A, Mat3A, Vec3A};

/// A pinhole lens, in pixels. The pixel at the top left covers the square from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optics {
    /// The width, which is even, and the height.
    pub size: [usize; 2],
    /// Across and down.
    pub focal_length: [f32; 2],
    /// Where the axis meets the picture.
    pub centre: [f32; 2],
}

pub(super) struct View {
    pub(super) eye: Vec3A,
    to_picture: Mat3A,
    /// Turns the pixel (x, y, 1) into its ray, which goes one metre along the camera's axis.
    pub(super) to_ray: Mat3A,
    /// What a pixel near the axis spans, in radians.
    pub(super) pixel_angle: f32,
    /// The inward normals of the planes through the eye and the picture's four edges.
    sides: [Vec3A; 4],
}

impl View {
    /// The camera looks along its x, with z up.
    pub(super) fn new(camera: &Affine3A, optics: &Optics) -> Self {
        let lens = Mat3A::from_cols(
            Vec3A::new(optics.centre[0], optics.centre[1], 1.0),
            Vec3A::NEG_X * optics.focal_length[0],
            Vec3A::NEG_Y * optics.focal_length[1],
        );
        let to_picture = lens * camera.matrix3.transpose();
        let [across, down, depth] = [0, 1, 2].map(|row| to_picture.row(row));
        let [width, height] = optics.size.map(|pixels| depth * pixels as f32);
        Self {
            eye: camera.translation,
            to_picture,
            to_ray: camera.matrix3 * lens.inverse(),
            pixel_angle: 1.0 / optics.focal_length[0],
            sides: [across, width - across, down, height - down].map(Vec3A::normalize),
        }
    }

    /// A point's pixel, as (x, y, 1) times its depth. That holds behind the camera too.
    pub(super) fn project(&self, point: Vec3A) -> Vec3A {
        self.to_picture * (point - self.eye)
    }

    pub(super) fn ray(&self, x: f32, y: f32) -> Vec3A {
        self.to_ray * Vec3A::new(x, y, 1.0)
    }

    /// False only if none of a sphere is in the picture.
    pub(super) fn may_see(&self, centre: Vec3A, radius: f32) -> bool {
        (self.sides.iter()).all(|side| side.dot(centre - self.eye) > -radius)
    }
}
