//! Directions and circles on the ground.

use darwin_body::{Point, Vector};
use darwin_field::frame::Field;

/// The angle of a vector to the left of x.
pub(crate) fn bearing<F>(vector: Vector<F>) -> f32 {
    vector.y.atan2(vector.x)
}

/// The level unit vector with this bearing.
pub(crate) fn towards<F>(bearing: f32) -> Vector<F> {
    let (sin, cos) = bearing.sin_cos();
    Vector::new(cos, sin, 0.0)
}

pub(crate) fn on_the_ground<F>(point: Point<F>) -> Point<F> {
    Point::new(point.x, point.y, 0.0)
}

/// The ground that something takes up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Circle {
    /// Its middle.
    pub(crate) centre: Point<Field>,
    /// In metres.
    pub(crate) radius: f32,
}

impl Circle {
    pub(crate) fn new(centre: Point<Field>, radius: f32) -> Self {
        let centre = on_the_ground(centre);
        Self { centre, radius }
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self::new(self.centre, self.radius + by)
    }

    pub(crate) fn contains(self, point: Point<Field>) -> bool {
        (point - self.centre).norm_squared() < self.radius * self.radius
    }

    /// How far a ray goes before it meets the circle. From inside, only a ray that leads further in does.
    pub(crate) fn hit_by(self, from: Point<Field>, direction: Vector<Field>) -> Option<f32> {
        let to_centre = self.centre - from;
        let along = to_centre.dot(&direction);
        let half_chord_squared = self.radius.powi(2) - (to_centre.norm_squared() - along * along);
        (along > 0.0 && half_chord_squared > 0.0)
            .then(|| (along - half_chord_squared.sqrt()).max(0.0))
    }

    /// Whether a straight walk cuts into it further than either of its ends does.
    pub(crate) fn blocks(self, from: Point<Field>, to: Point<Field>) -> bool {
        let way = to - from;
        let share = (self.centre - from).dot(&way) / way.norm_squared();
        share > 0.0 && share < 1.0 && self.contains(from + way * share)
    }
}
