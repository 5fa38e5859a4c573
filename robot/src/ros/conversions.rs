//! The robot's messages as ROS's.

use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use nuclear_ros::Time;
use nuclear_ros::msg::geometry_msgs::{self, TransformStamped};
use nuclear_ros::msg::{builtin_interfaces, std_msgs};

use super::{FramePrefix, msg};
use crate::vision::{Ball, Balls, Frame};

/// The name that ROS gives a camera's frame with x to the right, y down and z ahead.
const CAMERA_FRAME: &str = "camera_optical_frame";

pub(super) fn balls(found: &Balls, prefix: &FramePrefix) -> msg::Balls {
    msg::Balls {
        header: camera_header(&found.frame, prefix),
        balls: found.balls.iter().map(msg::Ball::from).collect(),
    }
}

impl From<&Ball> for msg::Ball {
    fn from(ball: &Ball) -> Self {
        Self {
            x: ball.seen.centre.x,
            y: ball.seen.centre.y,
            radius: ball.seen.radius,
            confidence: ball.confidence,
        }
    }
}

/// An image and what was found in it have equal headers, which is how subscribers pair them.
pub(super) fn camera_header(frame: &Frame, prefix: &FramePrefix) -> std_msgs::Header {
    header(frame.taken, prefix.name(CAMERA_FRAME))
}

pub(super) fn header(time: Time, frame_id: impl Into<String>) -> std_msgs::Header {
    std_msgs::Header {
        stamp: stamp(time),
        frame_id: frame_id.into(),
    }
}

pub(super) fn transform(
    time: Time,
    parent: String,
    child: String,
    pose: Isometry3<f32>,
) -> TransformStamped {
    TransformStamped {
        header: header(time, parent),
        child_frame_id: child,
        transform: geometry_msgs::Transform {
            translation: vector(pose.translation.vector),
            rotation: quaternion(pose.rotation),
        },
    }
}

pub(super) fn pose(pose: Isometry3<f32>) -> geometry_msgs::Pose {
    geometry_msgs::Pose {
        position: point(pose.translation.vector.into()),
        orientation: quaternion(pose.rotation),
    }
}

pub(super) fn point(point: Point3<f32>) -> geometry_msgs::Point {
    let [x, y, z] = point.cast::<f64>().into();
    geometry_msgs::Point { x, y, z }
}

pub(super) fn vector(vector: Vector3<f32>) -> geometry_msgs::Vector3 {
    let [x, y, z] = vector.cast::<f64>().into();
    geometry_msgs::Vector3 { x, y, z }
}

pub(super) fn quaternion(rotation: UnitQuaternion<f32>) -> geometry_msgs::Quaternion {
    let [x, y, z, w] = rotation.coords.cast::<f64>().normalize().into();
    geometry_msgs::Quaternion { x, y, z, w }
}

/// A ROS stamp runs from 1970 to 2038. A time outside that becomes the nearer end.
fn stamp(time: Time) -> builtin_interfaces::Time {
    const SECOND: i64 = 1_000_000_000;
    const LAST: i64 = (i32::MAX as i64 + 1) * SECOND - 1;
    let nanos = time.as_nanos().clamp(0, LAST);
    builtin_interfaces::Time {
        sec: (nanos / SECOND) as i32,
        nanosec: (nanos % SECOND) as u32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_keeps_its_nanoseconds_and_never_wraps() {
        for (nanos, expected) in [
            (3_000_000_007, (3, 7)),
            (-1, (0, 0)),
            (i64::MAX, (i32::MAX, 999_999_999)),
        ] {
            let stamp = stamp(Time::from_nanos(nanos));
            assert_eq!((stamp.sec, stamp.nanosec), expected);
        }
    }
}
