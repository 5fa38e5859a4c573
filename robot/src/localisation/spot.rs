//! A sighting, put in a frame that stays still.

use darwin_body::frame::Odometry;
use darwin_body::{Point, Vector};
use darwin_field::Pose;
use nalgebra::{Matrix2, Vector2};

use crate::vision::{Sighting, Viewpoint};

/// No sighting is taken to be better than this, in metres.
const LEAST_DEVIATION: f32 = 0.005;

/// Where something was seen on the ground, and the ellipse of its error.
pub struct Spot<F> {
    pub(super) position: Point<F>,
    /// The direction in which it was seen, which is that of the ellipse's long axis.
    pub(super) ray: Vector<F>,
    /// The variances along the ray and across it.
    pub(super) variances: Vector2<f32>,
    /// How far away it was.
    pub(super) distance: f32,
}

impl Spot<Odometry> {
    /// Gives `None` for a sighting that is not all numbers, which would poison a filter.
    pub fn new(viewpoint: &Viewpoint, sighting: &Sighting) -> Option<Self> {
        let (sin, cos) = (viewpoint.heading + sighting.bearing).sin_cos();
        let across = sighting.bearing_deviation * sighting.distance;
        let deviations = Vector2::new(sighting.distance_deviation, across);
        let spot = Self {
            position: viewpoint.locate(sighting),
            ray: Vector::new(cos, sin, 0.0),
            variances: deviations.map(|it| it.powi(2) + LEAST_DEVIATION.powi(2)),
            distance: sighting.distance,
        };
        (spot.position.coords.sum() + spot.variances.sum())
            .is_finite()
            .then_some(spot)
    }
}

impl<F> Spot<F> {
    /// The same spot in another frame.
    pub(super) fn moved<To>(&self, pose: Pose<F, To>) -> Spot<To> {
        Spot {
            position: pose * self.position,
            ray: pose * self.ray,
            variances: self.variances,
            distance: self.distance,
        }
    }

    /// The variance of its position along a unit vector.
    pub(super) fn variance_along(&self, direction: Vector2<f32>) -> f32 {
        let along = self.ray.xy().dot(&direction).powi(2);
        self.variances.x * along + self.variances.y * (1.0 - along)
    }

    pub(super) fn covariance(&self) -> Matrix2<f32> {
        let along = self.ray.xy() * self.ray.xy().transpose();
        along * self.variances.x + (Matrix2::identity() - along) * self.variances.y
    }
}
