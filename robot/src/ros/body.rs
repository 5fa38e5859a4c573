//! The body's state as ROS's messages, in the frames of REP 105.

use std::iter;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use darwin_body::{Body, Joint};
use nuclear_ros::Time;
use nuclear_ros::msg::geometry_msgs::{self, TransformStamped};
use nuclear_ros::msg::{nav_msgs, sensor_msgs, std_msgs};

use super::FramePrefix;
use super::conversions::{header, pose, quaternion, transform, vector};
use crate::motion::planning::VelocityCommand;
use crate::motion::skill::Velocity;
use crate::sensing::{Description, Freshness, Sensors};

pub(super) const ODOMETRY_FRAME: &str = "odom";
const IMU_FRAME: &str = "imu_link";

impl From<&Description> for std_msgs::String {
    fn from(description: &Description) -> Self {
        Self {
            data: description.urdf.to_owned(),
        }
    }
}

impl From<&Sensors> for sensor_msgs::JointState {
    fn from(sensors: &Sensors) -> Self {
        let was_read = |&joint: &Joint| sensors.freshness[joint] == Freshness::Read;
        let joints = || Joint::ALL.into_iter().filter(was_read);
        Self {
            header: header(sensors.time, ""),
            name: joints().map(|joint| joint.name().to_owned()).collect(),
            position: joints().map(|joint| sensors.angles[joint].into()).collect(),
            velocity: joints().map(|joint| sensors.speeds[joint].into()).collect(),
            effort: Vec::new(),
        }
    }
}

/// Its covariances are zero, which means unknown.
pub(super) fn imu(sensors: &Sensors, prefix: &FramePrefix) -> sensor_msgs::Imu {
    sensor_msgs::Imu {
        header: header(sensors.time, prefix.name(IMU_FRAME)),
        orientation: quaternion(sensors.orientation().raw()),
        angular_velocity: vector(sensors.angular_rate.raw()),
        linear_acceleration: vector(sensors.specific_force.raw()),
        ..Default::default()
    }
}

pub(super) fn odometry(sensors: &Sensors, prefix: &FramePrefix) -> nav_msgs::Odometry {
    let mut odometry = nav_msgs::Odometry {
        header: header(sensors.time, prefix.name(ODOMETRY_FRAME)),
        child_frame_id: prefix.name(&Body::darwin().torso.name),
        ..Default::default()
    };
    odometry.pose.pose = pose(sensors.torso_to_odometry.raw());
    // The twist is in the child's frame.
    odometry.twist.twist = geometry_msgs::Twist {
        linear: vector((sensors.orientation().inverse() * sensors.velocity).raw()),
        angular: vector(sensors.angular_rate.raw()),
    };
    odometry
}

impl From<geometry_msgs::Twist> for VelocityCommand {
    fn from(twist: geometry_msgs::Twist) -> Self {
        Self(Velocity {
            forward: twist.linear.x as f32,
            left: twist.linear.y as f32,
            turn: twist.angular.z as f32,
        })
    }
}

/// The URDF's fixed joints.
pub(super) fn fixed_transforms(prefix: &FramePrefix) -> impl Iterator<Item = TransformStamped> {
    Body::darwin().fixtures.iter().map(|fixture| {
        let (parent, child) = (prefix.name(&fixture.parent), prefix.name(&fixture.name));
        transform(Time::ZERO, parent, child, fixture.pose)
    })
}

/// Gives the torso's and every joint's transform once in each `period`, and otherwise none.
pub(super) fn moving_transforms(
    period: Duration,
    prefix: FramePrefix,
) -> impl Fn(&Sensors) -> Vec<TransformStamped> {
    let (body, last_slot) = (Body::darwin(), AtomicI64::new(i64::MIN));
    move |sensors| {
        let slot = sensors.time.as_nanos() / period.as_nanos() as i64;
        if last_slot.swap(slot, Ordering::Relaxed) == slot {
            return Vec::new();
        }
        let link = |parent: &str, child: &str, pose| {
            transform(sensors.time, prefix.name(parent), prefix.name(child), pose)
        };
        let torso = link(
            ODOMETRY_FRAME,
            &body.torso.name,
            sensors.torso_to_odometry.raw(),
        );
        let joints = body.hinges.iter().map(|(joint, hinge)| {
            let (parent, pose) = (body.link(hinge.parent), hinge.pose(sensors.angles[joint]));
            link(&parent.name, &hinge.link.name, pose)
        });
        iter::once(torso).chain(joints).collect()
    }
}
