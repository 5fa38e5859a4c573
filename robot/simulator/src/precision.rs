//! The robot works in nalgebra's f32, and the engine in glam's f64.

use nalgebra::{Isometry3, Vector3};
use rapier3d_f64::math::{Pose, Vector};

pub(crate) fn widen(vector: Vector3<f32>) -> Vector {
    Vector::from_array(vector.cast().into())
}

pub(crate) fn narrow(vector: Vector) -> Vector3<f32> {
    Vector3::from(vector.to_array()).cast()
}

pub(crate) fn widen_pose(pose: Isometry3<f32>) -> Pose {
    let mut pose = pose.cast::<f64>();
    pose.rotation.renormalize();
    pose.into()
}

pub(crate) fn narrow_pose(pose: Pose) -> Isometry3<f32> {
    Isometry3::<f64>::from(pose).cast()
}
