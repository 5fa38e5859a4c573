//! Poses and paths on the field, to and from ROS.

use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use nuclear_ros::msg::geometry_msgs::{
    self, PoseStamped, PoseWithCovarianceStamped, TransformStamped,
};
use nuclear_ros::msg::{nav_msgs, std_msgs};

use super::FramePrefix;
use super::body::ODOMETRY_FRAME;
use super::conversions::{header, pose, transform};
use super::frames::MAP;
use crate::behaviour::{GoalPose, PlannedPath};
use crate::localisation::{Relocate, RobotPose};

/// Where x, y and the heading are among the six rows of ROS's covariance.
const AXES: [usize; 3] = [0, 1, 5];
/// An `initialpose` is taken to be no vaguer than this, in metres and radians.
const VAGUEST: f32 = 1.0;

/// Why a pose from another node was not taken.
#[derive(Debug, thiserror::Error)]
pub enum RefusedPose {
    /// It is not in the field's frame.
    #[error(
        "the pose is in the frame `{0}`, and must be in `{MAP}`: set rviz's Fixed Frame to that"
    )]
    Frame(String),
    /// It holds NaN or an infinity.
    #[error("the pose holds a value that is not a finite number")]
    NotFinite,
    /// Its quaternion is no rotation.
    #[error("the pose's orientation is all zeros: w: 1 faces the opponents' goal")]
    NoOrientation,
}

impl From<&RobotPose> for PoseWithCovarianceStamped {
    fn from(robot: &RobotPose) -> Self {
        let mut stamped = Self {
            header: header(robot.time, MAP),
            ..Self::default()
        };
        stamped.pose.pose = pose(robot.ground_to_field.to_transform().raw());
        for (row, ros_row) in AXES.into_iter().enumerate() {
            for (column, ros_column) in AXES.into_iter().enumerate() {
                stamped.pose.covariance[6 * ros_row + ros_column] =
                    robot.covariance[(row, column)].into();
            }
        }
        stamped
    }
}

/// Each pose faces the next, and the last keeps the direction of the one before.
impl From<&PlannedPath> for nav_msgs::Path {
    fn from(path: &PlannedPath) -> Self {
        let mut heading = 0.0;
        let poses = path.points.iter().enumerate().map(|(index, &point)| {
            if let Some(&next) = path.points.get(index + 1) {
                heading = (next - point).y.atan2((next - point).x);
            }
            PoseStamped {
                header: header(path.time, MAP),
                pose: pose(
                    Pose::<Ground, Field>::at(point, heading)
                        .to_transform()
                        .raw(),
                ),
            }
        });
        Self {
            header: header(path.time, MAP),
            poses: poses.collect(),
        }
    }
}

impl TryFrom<PoseStamped> for GoalPose {
    type Error = RefusedPose;

    fn try_from(goal: PoseStamped) -> Result<Self, RefusedPose> {
        on_field(&goal.header, &goal.pose).map(Self)
    }
}

/// A covariance of zero, which is what a typed message has, means as nearly as a person puts a robot down.
impl TryFrom<PoseWithCovarianceStamped> for Relocate {
    type Error = RefusedPose;

    fn try_from(initial: PoseWithCovarianceStamped) -> Result<Self, RefusedPose> {
        let covariance = initial.pose.covariance;
        if !covariance.iter().all(|it| it.is_finite()) {
            return Err(RefusedPose::NotFinite);
        }
        let mut relocate = Self::to_any_of([on_field(&initial.header, &initial.pose.pose)?]);
        let [x, y, heading] = AXES.map(|axis| covariance[7 * axis] as f32);
        let place = &mut relocate.places[0];
        for (deviation, variance) in [
            (&mut place.position_deviation, x.max(y)),
            (&mut place.heading_deviation, heading),
        ] {
            if variance > 0.0 {
                *deviation = variance.sqrt().min(VAGUEST);
            }
        }
        Ok(relocate)
    }
}

pub(super) fn map_to_odometry(robot: &RobotPose, prefix: &FramePrefix) -> [TransformStamped; 1] {
    let pose = robot.odometry_to_field.to_transform().raw();
    [transform(
        robot.time,
        MAP.to_owned(),
        prefix.name(ODOMETRY_FRAME),
        pose,
    )]
}

/// The pose's shadow on the ground.
fn on_field(
    header: &std_msgs::Header,
    pose: &geometry_msgs::Pose,
) -> Result<Pose<Ground, Field>, RefusedPose> {
    if header.frame_id.trim_start_matches('/') != MAP {
        return Err(RefusedPose::Frame(
            header.frame_id.chars().take(80).collect(),
        ));
    }
    let (at, turn) = (&pose.position, &pose.orientation);
    let at = Vector3::new(at.x, at.y, at.z).cast::<f32>();
    let turn = Quaternion::new(turn.w, turn.x, turn.y, turn.z).cast::<f32>();
    if !(at.norm() + turn.norm()).is_finite() {
        return Err(RefusedPose::NotFinite);
    }
    let turn = UnitQuaternion::try_new(turn, f32::EPSILON).ok_or(RefusedPose::NoOrientation)?;
    let ahead = turn * Vector3::x();
    Ok(Pose::new(at.x, at.y, ahead.y.atan2(ahead.x)))
}
