//! Points and circles in the image, in pixels. Pixel (0, 0) covers the square from 0 to 1.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A circle in the image.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Circle {
    /// The centre, in pixels from the top left corner.
    pub centre: Vec2,
    /// The radius, in pixels.
    pub radius: f32,
}

impl Circle {
    /// The circle around (`x`, `y`).
    pub const fn new(x: f32, y: f32, radius: f32) -> Self {
        Self {
            centre: Vec2::new(x, y),
            radius,
        }
    }

    /// The circle through three points, unless they lie on a line.
    pub(crate) fn through(a: Vec2, b: Vec2, c: Vec2) -> Option<Self> {
        let (b, c) = (b - a, c - a);
        let offset =
            (c * b.length_squared() - b * c.length_squared()).perp() / (2.0 * c.perp_dot(b));
        offset.is_finite().then(|| Self {
            centre: a + offset,
            radius: offset.length(),
        })
    }

    /// Whether the two circles have any area in common.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.distance_to(other.centre) < other.radius
    }

    /// How far a point is outside the circle: negative inside.
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        self.centre.distance(point) - self.radius
    }
}
