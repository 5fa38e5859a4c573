//! Between ROS's types and those of the `transforms` crate, with tf2's checks on the way in.

use nuclear_ros_core::Time;
use nuclear_ros_interfaces::msg::geometry_msgs::{self, TransformStamped};
use transforms::Transform;
use transforms::errors::RegistryError;
use transforms::geometry::{Quaternion, Vector3};
use transforms::time::{Stamp, Timestamp};

use super::{Kind, TransformError};

/// tf2's limit on how far a quaternion's squared length may be from 1.
const TOLERANCE: f64 = 0.01;

const MAX_NAME_BYTES: usize = 255;

/// tf2 takes off one leading slash, which ROS 1 allowed.
pub(super) fn frame(name: &str) -> &str {
    name.strip_prefix('/').unwrap_or(name)
}

pub(super) fn invalid(transform: &TransformStamped, reason: impl ToString) -> TransformError {
    let cut = |name: &str| name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned();
    TransformError::Invalid {
        parent: cut(&transform.header.frame_id),
        child: cut(&transform.child_frame_id),
        reason: reason.to_string(),
    }
}

impl Kind {
    /// Checks a transform on its own, as `BufferCore::setTransform` does.
    pub(crate) fn check(self, transform: &TransformStamped) -> Result<(), TransformError> {
        from_ros(self, transform).map(drop)
    }
}

pub(super) fn from_ros(kind: Kind, ros: &TransformStamped) -> Result<Transform, TransformError> {
    let (parent, child) = (frame(&ros.header.frame_id), frame(&ros.child_frame_id));
    let (shift, turn) = (&ros.transform.translation, &ros.transform.rotation);
    let rotation = Quaternion::from_wxyz(turn.w, turn.x, turn.y, turn.z);
    let numbers = [shift.x, shift.y, shift.z, turn.w, turn.x, turn.y, turn.z];
    let stamp = match kind {
        Kind::Moving => timestamp(ros.header.stamp.into()).map(Stamp::At),
        Kind::Static => Some(Stamp::Static),
    };
    let refuse = |reason: &str| Err(invalid(ros, reason));

    if parent.is_empty() || child.is_empty() {
        refuse("a frame has no name")
    } else if parent.len().max(child.len()) > MAX_NAME_BYTES {
        refuse(&format!("a name is longer than {MAX_NAME_BYTES} bytes"))
    } else if parent == child {
        refuse("a frame cannot be its own parent")
    } else if !numbers.into_iter().all(f64::is_finite) {
        refuse("it holds a number that is not finite")
    } else if (rotation.norm().powi(2) - 1.0).abs() >= TOLERANCE {
        refuse("its rotation is not a unit quaternion")
    } else if let Some(stamp) = stamp {
        let rotation = rotation.normalize().map_err(|error| invalid(ros, error))?;
        let translation = Vector3::new(shift.x, shift.y, shift.z);
        Transform::new(parent, child, translation, rotation, stamp)
            .map_err(|error| invalid(ros, error))
    } else {
        refuse("its stamp is negative")
    }
}

pub(super) fn to_ros(transform: &Transform) -> TransformStamped {
    let mut ros = TransformStamped::default();
    ros.header.stamp = transform.timestamp().at().map_or(Time::ZERO, time).into();
    ros.header.frame_id = transform.parent().to_owned();
    ros.child_frame_id = transform.child().to_owned();
    let Vector3 { x, y, z } = transform.translation();
    ros.transform.translation = geometry_msgs::Vector3 { x, y, z };
    let Quaternion { w, x, y, z } = transform.rotation();
    ros.transform.rotation = geometry_msgs::Quaternion { x, y, z, w };
    ros
}

pub(super) fn timestamp(time: Time) -> Option<Timestamp> {
    time.as_nanos().try_into().ok().map(Timestamp::from_nanos)
}

fn time(timestamp: Timestamp) -> Time {
    Time::from_nanos(timestamp.as_nanos().try_into().unwrap_or(i64::MAX))
}

pub(super) fn not_found(error: RegistryError, requested: Option<Time>) -> TransformError {
    match error {
        RegistryError::UnknownFrame(frame) => TransformError::UnknownFrame(frame),
        RegistryError::Disconnected {
            target_frame,
            source_frame,
        } => TransformError::Disconnected {
            target_frame,
            source_frame,
        },
        RegistryError::NotFoundAt { frame, covered, .. }
        | RegistryError::NoCommonTime { frame, covered, .. } => TransformError::OutOfRange {
            frame,
            requested,
            known: covered.map(|(first, last)| (time(first), time(last))),
        },
        other => TransformError::Arithmetic(other.to_string()),
    }
}
