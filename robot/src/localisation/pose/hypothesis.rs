//! One guess at the pose: an extended Kalman filter over x, y and the heading.

use darwin_field::frame::{Field, Ground};
use darwin_field::{Pose, wrap_angle};
use nalgebra::{Matrix3, Vector3};

use super::anchor::twin;
use super::map::{Kind, Landmark, Map};
use crate::localisation::Place;

/// A landmark that is this many deviations from its match has no say, and is unexplained.
const GATE: f32 = 3.0;
/// The line points of a frame share one error of the camera's pose, so they count as at most this many.
const INDEPENDENT_POINTS: f32 = 4.0;
/// In each round of [`Hypothesis::correct`], the pose's own variance widens the gate this much less.
const NARROWING: f32 = 0.4;
/// Posts are few and seldom mistaken. One explains as much as this many line points.
const POST_WORTH: f32 = 4.0;

#[derive(Clone)]
pub(super) struct Hypothesis {
    pub(super) pose: Pose<Ground, Field>,
    pub(super) covariance: Matrix3<f32>,
}

impl From<Place> for Hypothesis {
    fn from(place: Place) -> Self {
        let (position, heading) = (place.position_deviation, place.heading_deviation);
        // With no variance at all, nothing could correct it.
        let variances = Vector3::new(position, position, heading).map(|it| it.max(0.01).powi(2));
        Self {
            pose: place.pose,
            covariance: Matrix3::from_diagonal(&variances),
        }
    }
}

impl Hypothesis {
    /// Moves by `step`, whose x, y and heading have the variances `noise`.
    pub(super) fn predict(&mut self, step: Pose<Ground, Ground>, noise: Vector3<f32>) {
        let before = self.pose.position();
        // Made anew, so that rounding cannot build up in its rotation.
        self.pose = Pose::at(self.pose * step.position(), (self.pose * step).heading());
        let moved = self.pose.position() - before;
        let jacobian = Matrix3::new(1.0, 0.0, -moved.y, 0.0, 1.0, moved.x, 0.0, 0.0, 1.0);
        self.covariance =
            jacobian * self.covariance * jacobian.transpose() + Matrix3::from_diagonal(&noise);
    }

    /// Pulls the landmarks onto the map. Each round matches them anew, as in iterative closest point.
    pub(super) fn correct<'a>(
        &mut self,
        landmarks: impl Iterator<Item = &'a Landmark<Ground>> + Clone,
        map: &Map,
        weight: f32,
        rounds: i32,
    ) {
        let Some(prior) = self.covariance.try_inverse() else {
            return;
        };
        let points = landmarks.clone().filter(|it| it.kind == Kind::Line).count();
        let point_weight = weight * (INDEPENDENT_POINTS / points as f32).min(1.0);
        let (start, heading, spread) = (self.pose.position(), self.pose.heading(), self.covariance);
        let mut shift = Vector3::zeros();

        for round in 0..rounds {
            let spread = spread * NARROWING.powi(round);
            let (mut information, mut pull) = (prior, -prior * shift);
            for landmark in landmarks.clone() {
                map.with_residuals(self.pose, landmark, |residuals| {
                    let surprises = residuals.iter().map(|it| {
                        it.error.powi(2) / (it.variance + it.gradient.dot(&(spread * it.gradient)))
                    });
                    let weight = match landmark.kind {
                        Kind::Line => point_weight,
                        Kind::Post => weight,
                    } * agreement(surprises.sum());
                    for residual in residuals {
                        let weighted = residual.gradient * (weight / residual.variance);
                        information += weighted * residual.gradient.transpose();
                        pull += weighted * residual.error;
                    }
                });
            }
            let Some(covariance) = information.try_inverse() else {
                return;
            };
            shift += covariance * pull;
            self.pose = Pose::new(start.x + shift.x, start.y + shift.y, heading + shift.z);
            self.covariance = covariance.symmetric_part();
        }
    }

    /// How much of the landmarks' [`worth`] it leaves unexplained.
    pub(super) fn misfit(&self, landmarks: &[Landmark<Ground>], map: &Map) -> f32 {
        let misfit = |landmark: &Landmark<Ground>| {
            let surprise = map.with_residuals(self.pose, landmark, |residuals| {
                (residuals.iter().map(|it| it.error.powi(2) / it.variance)).sum::<f32>()
            });
            worth(landmark) * (surprise / GATE.powi(2)).min(1.0)
        };
        landmarks.iter().map(misfit).sum()
    }

    /// Becomes its [`twin`].
    pub(super) fn swap_ends(&mut self) {
        let jacobian = Matrix3::from_diagonal(&Vector3::new(-1.0, -1.0, 1.0));
        self.pose = twin(self.pose);
        self.covariance = jacobian * self.covariance * jacobian;
    }

    /// The standard deviation of its position.
    pub(super) fn deviation(&self) -> f32 {
        (self.covariance.m11 + self.covariance.m22).sqrt()
    }

    /// Whether it is within `distance` and `angle` of a pose.
    pub(super) fn is_near(&self, other: Pose<Ground, Field>, distance: f32, angle: f32) -> bool {
        (self.pose.position() - other.position()).norm() < distance
            && wrap_angle(self.pose.heading() - other.heading()).abs() < angle
    }
}

/// What explaining a landmark counts for.
pub(super) fn worth<F>(landmark: &Landmark<F>) -> f32 {
    match landmark.kind {
        Kind::Line => 1.0,
        Kind::Post => POST_WORTH,
    }
}

/// Tukey's biweight of a squared distance in deviations: 1 for none, and 0 from the gate on.
fn agreement(surprise: f32) -> f32 {
    (1.0 - surprise / GATE.powi(2)).max(0.0).powi(2)
}
