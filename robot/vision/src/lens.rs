//! Between pixels and directions: ROS's pinhole camera with `plumb_bob` distortion.

use darwin_body::Vector;
use darwin_body::frame::Camera;
use glam::Vec2;
use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

/// A camera's calibration.
#[derive(Clone, Copy, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
pub struct Lens {
    /// The width and height of the frames that the other values are for.
    pub size: Vec2,
    /// The focal length in pixels, across and down.
    pub focal_length: Vec2,
    /// Where the optical axis meets the image. ROS counts from the middle of the first pixel and
    /// this from its corner, so it is half a pixel more than in a calibration file.
    pub centre: Vec2,
    /// k1, k2, p1, p2 and k3.
    pub distortion: [f32; 5],
}

/// The Darwin-OP's camera as its maker describes it: 640 x 480 pixels, and 60° across.
impl Default for Lens {
    fn default() -> Self {
        Self {
            size: Vec2::new(640.0, 480.0),
            focal_length: Vec2::splat(554.256),
            centre: Vec2::new(320.0, 240.0),
            distortion: [0.0; 5],
        }
    }
}

impl Lens {
    /// The same lens, for frames that are scaled to `size`.
    pub fn scaled_to(&self, size: Vec2) -> Self {
        let scale = size / self.size;
        Self {
            size,
            focal_length: self.focal_length * scale,
            centre: self.centre * scale,
            distortion: self.distortion,
        }
    }

    /// The unit vector towards what `pixel` shows.
    pub fn ray(&self, pixel: Vec2) -> Vector<Camera> {
        let distorted = (pixel - self.centre) / self.focal_length;
        let mut point = distorted;
        // The model has no closed inverse, but converges when it is applied backwards.
        let rounds = if self.distortion == [0.0; 5] { 0 } else { 8 };
        for _ in 0..rounds {
            let (scale, shift) = self.distortion_at(point);
            point = (distorted - shift) / scale;
        }
        let ray = point.extend(1.0).normalize();
        Vector::new(ray.z, -ray.x, -ray.y)
    }

    /// Where a direction appears, which may be outside the frame. One behind the camera does not.
    pub fn pixel(&self, direction: Vector<Camera>) -> Option<Vec2> {
        let point = Vec2::new(-direction.y, -direction.z) / direction.x;
        let (scale, shift) = self.distortion_at(point);
        (direction.x > 0.0).then(|| (point * scale + shift) * self.focal_length + self.centre)
    }

    /// The radial factor and the tangential shift, one focal length from the pinhole.
    fn distortion_at(&self, point: Vec2) -> (f32, Vec2) {
        let [k1, k2, p1, p2, k3] = self.distortion;
        let (Vec2 { x, y }, r2) = (point, point.length_squared());
        let shift = Vec2::new(
            2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
            p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y,
        );
        (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3)), shift)
    }
}
