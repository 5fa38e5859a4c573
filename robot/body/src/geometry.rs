//! nalgebra's points, vectors, rotations and isometries, with their frames in their types.
//!
//! Each dereferences to the nalgebra value, so `point.x` and `vector.norm()` work. Operators take
//! only matching frames: `torso_to_odometry * camera_to_torso` compiles, and the reverse does not.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Add, Deref, Mul, Neg, Sub};

use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

// By hand, because deriving would ask the same traits of the frames.
macro_rules! framed {
    ($(#[$doc:meta])* $name:ident<$($frame:ident),+>($raw:ty)) => {
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $name<$($frame),+>($raw, PhantomData<fn($($frame),+)>);

        impl<$($frame),+> $name<$($frame),+> {
            /// Takes the caller's word for the frames of `raw`.
            pub const fn from_raw(raw: $raw) -> Self {
                Self(raw, PhantomData)
            }

            /// The nalgebra value.
            pub const fn raw(self) -> $raw {
                self.0
            }
        }

        impl<$($frame),+> Deref for $name<$($frame),+> {
            type Target = $raw;

            fn deref(&self) -> &$raw {
                &self.0
            }
        }

        impl<$($frame),+> Clone for $name<$($frame),+> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($frame),+> Copy for $name<$($frame),+> {}

        impl<$($frame),+> Default for $name<$($frame),+> {
            fn default() -> Self {
                Self::from_raw(<$raw>::default())
            }
        }

        impl<$($frame),+> PartialEq for $name<$($frame),+> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<$($frame),+> fmt::Debug for $name<$($frame),+> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

framed!(
    /// A place in the frame `F`.
    Point<F>(Point3<f32>)
);
framed!(
    /// A direction, velocity or the like along the axes of `F`.
    Vector<F>(Vector3<f32>)
);
framed!(
    /// Turns vectors in `From` into vectors in `To`. It is also the orientation of `From` in `To`.
    Rotation<From, To>(UnitQuaternion<f32>)
);
framed!(
    /// Turns points in `From` into points in `To`. It is also the pose of `From` in `To`.
    Transform<From, To>(Isometry3<f32>)
);

// As plain numbers, bit for bit. nalgebra's own serde support is slow to compile.
macro_rules! saved_as {
    ($name:ident<$($frame:ident),+>: $plain:ty, $save:expr, $load:expr) => {
        impl<$($frame),+> Serialize for $name<$($frame),+> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let save: fn(Self) -> $plain = $save;
                save(*self).serialize(serializer)
            }
        }

        impl<'de, $($frame),+> Deserialize<'de> for $name<$($frame),+> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$plain>::deserialize(deserializer).map($load)
            }
        }
    };
}

saved_as!(Point<F>: [f32; 3], |point| point.0.into(), |[x, y, z]| Self::new(x, y, z));
saved_as!(Vector<F>: [f32; 3], |vector| vector.0.into(), |[x, y, z]| Self::new(x, y, z));
saved_as!(
    Rotation<From, To>: [f32; 4],
    |rotation| rotation.0.coords.into(),
    |[x, y, z, w]| Self::from_raw(UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z)))
);
saved_as!(
    Transform<From, To>: (Point<To>, Rotation<From, To>),
    |transform| (transform.position(), transform.orientation()),
    |(position, orientation)| Self::new(position, orientation)
);

impl<F> Point<F> {
    /// From its coordinates.
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self::from_raw(Point3::new(x, y, z))
    }
}

impl<F> Vector<F> {
    /// From its components.
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self::from_raw(Vector3::new(x, y, z))
    }

    /// The vector that is `share` of the way to `other`.
    pub fn blend(self, other: Self, share: f32) -> Self {
        Self::from_raw(self.0.lerp(&other.0, share))
    }
}

impl<From, To> Rotation<From, To> {
    /// A roll about x, then a pitch about y, then a yaw about z, all of them axes of `To`.
    pub fn from_roll_pitch_yaw(roll: f32, pitch: f32, yaw: f32) -> Self {
        Self::from_raw(UnitQuaternion::from_euler_angles(roll, pitch, yaw))
    }

    /// The way back.
    pub fn inverse(self) -> Rotation<To, From> {
        Rotation::from_raw(self.0.inverse())
    }
}

impl<From, To> Transform<From, To> {
    /// From where `From` is, and how it is turned.
    pub fn new(position: Point<To>, orientation: Rotation<From, To>) -> Self {
        Self::from_raw(Isometry3::from_parts(position.0.into(), orientation.0))
    }

    /// The origin of `From`.
    pub fn position(self) -> Point<To> {
        Point::from_raw(self.0.translation.vector.into())
    }

    /// How `From` is turned.
    pub fn orientation(self) -> Rotation<From, To> {
        Rotation::from_raw(self.0.rotation)
    }

    /// The way back.
    pub fn inverse(self) -> Transform<To, From> {
        Transform::from_raw(self.0.inverse())
    }

    /// The pose that is `share` of the way to `other`, along a line and the shortest arc.
    pub fn blend(self, other: Self, share: f32) -> Self {
        let blend = self.0.try_lerp_slerp(&other.0, share, f32::EPSILON);
        Self::from_raw(blend.unwrap_or(self.0))
    }
}

macro_rules! operators {
    ($(<$($frame:ident),+> $trait:ident::$method:ident($left:ty, $right:ty) -> $output:ty;)+) => {$(
        impl<$($frame),+> $trait<$right> for $left {
            type Output = $output;

            fn $method(self, right: $right) -> $output {
                <$output>::from_raw($trait::$method(self.0, right.0))
            }
        }
    )+};
}

operators! {
    <F> Add::add(Point<F>, Vector<F>) -> Point<F>;
    <F> Sub::sub(Point<F>, Vector<F>) -> Point<F>;
    <F> Sub::sub(Point<F>, Point<F>) -> Vector<F>;
    <F> Add::add(Vector<F>, Vector<F>) -> Vector<F>;
    <F> Sub::sub(Vector<F>, Vector<F>) -> Vector<F>;
    <A, B> Mul::mul(Rotation<A, B>, Vector<A>) -> Vector<B>;
    <A, B> Mul::mul(Transform<A, B>, Vector<A>) -> Vector<B>;
    <A, B> Mul::mul(Transform<A, B>, Point<A>) -> Point<B>;
    <A, B, C> Mul::mul(Rotation<B, C>, Rotation<A, B>) -> Rotation<A, C>;
    <A, B, C> Mul::mul(Transform<B, C>, Transform<A, B>) -> Transform<A, C>;
}

impl<F> Mul<f32> for Vector<F> {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::from_raw(self.0 * factor)
    }
}

impl<F> Neg for Vector<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from_raw(-self.0)
    }
}
