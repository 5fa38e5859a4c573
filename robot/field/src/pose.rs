//! A place and a heading on the ground.

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Mul;

use darwin_body::{Point, Rotation, Transform, Vector};
use nalgebra::{Isometry2, UnitComplex, Vector2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The same angle, from −π to π.
pub fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// The pose of `From` in `To`, for frames that both lie on the ground. It turns points and vectors
/// in `From` into those in `To`, and leaves their heights alone.
///
/// As with a [`Transform`], `odometry_to_field * ground_to_odometry` compiles, and the reverse does not.
pub struct Pose<From, To>(Isometry2<f32>, PhantomData<fn(From, To)>);

impl<From, To> Pose<From, To> {
    /// At this point of `To`, and turned to the left of its x by `heading`.
    pub fn new(x: f32, y: f32, heading: f32) -> Self {
        Self::from_raw(Isometry2::new(Vector2::new(x, y), heading))
    }

    /// The same, with the point given whole.
    pub fn at(position: Point<To>, heading: f32) -> Self {
        Self::new(position.x, position.y, heading)
    }

    /// Takes the caller's word for the frames of `raw`.
    pub const fn from_raw(raw: Isometry2<f32>) -> Self {
        Self(raw, PhantomData)
    }

    /// The nalgebra value.
    pub const fn raw(self) -> Isometry2<f32> {
        self.0
    }

    /// The origin of `From`.
    pub fn position(self) -> Point<To> {
        Point::new(self.0.translation.x, self.0.translation.y, 0.0)
    }

    /// How far `From` is turned to the left, from −π to π.
    pub fn heading(self) -> f32 {
        self.0.rotation.angle()
    }

    /// The way back.
    pub fn inverse(self) -> Pose<To, From> {
        Pose::from_raw(self.0.inverse())
    }

    /// The same pose in three dimensions.
    pub fn to_transform(self) -> Transform<From, To> {
        let turn = Rotation::from_roll_pitch_yaw(0.0, 0.0, self.heading());
        Transform::new(self.position(), turn)
    }
}

impl<A, B, C> Mul<Pose<A, B>> for Pose<B, C> {
    type Output = Pose<A, C>;

    fn mul(self, first: Pose<A, B>) -> Pose<A, C> {
        Pose::from_raw(self.0 * first.0)
    }
}

impl<From, To> Mul<Point<From>> for Pose<From, To> {
    type Output = Point<To>;

    fn mul(self, point: Point<From>) -> Point<To> {
        let moved = self.0 * point.xy();
        Point::new(moved.x, moved.y, point.z)
    }
}

impl<From, To> Mul<Vector<From>> for Pose<From, To> {
    type Output = Vector<To>;

    fn mul(self, vector: Vector<From>) -> Vector<To> {
        let turned = self.0 * vector.xy();
        Vector::new(turned.x, turned.y, vector.z)
    }
}

// By hand, because deriving would ask the same traits of the frames.
impl<From, To> Clone for Pose<From, To> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<From, To> Copy for Pose<From, To> {}

impl<From, To> Default for Pose<From, To> {
    fn default() -> Self {
        Self::from_raw(Isometry2::identity())
    }
}

impl<From, To> PartialEq for Pose<From, To> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<From, To> fmt::Debug for Pose<From, To> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, degrees) = (self.position(), self.heading().to_degrees());
        write!(f, "({:.3} m, {:.3} m, {degrees:.1}°)", at.x, at.y)
    }
}

/// As x, y, and the heading's cosine and sine, which an angle would not give back bit for bit.
impl<From, To> Serialize for Pose<From, To> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (at, turn) = (self.0.translation, self.0.rotation);
        [at.x, at.y, turn.cos_angle(), turn.sin_angle()].serialize(serializer)
    }
}

impl<'de, From, To> Deserialize<'de> for Pose<From, To> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [x, y, cos, sin] = <[f32; 4]>::deserialize(deserializer)?;
        let turn = UnitComplex::from_cos_sin_unchecked(cos, sin);
        Ok(Self::from_raw(Isometry2::from_parts([x, y].into(), turn)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Field, Ground};

    #[test]
    fn a_pose_moves_points_as_its_transform_does_and_back() {
        let pose = Pose::<Ground, Field>::new(1.0, 2.0, PI / 2.0);
        let point = Point::new(0.5, 0.0, 0.3);
        assert!((pose * point - Point::new(1.0, 2.5, 0.3)).norm() < 1e-6);
        assert!((pose * point - pose.to_transform() * point).norm() < 1e-6);
        assert!((pose.inverse() * pose * point - point).norm() < 1e-6);
        assert!((wrap_angle(1.5 * PI) + 0.5 * PI).abs() < 1e-6);
    }
}
