//! The body's state as ROS's messages, in the frames of REP 105.

use std::iter;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use darwin_body::{Body, Joint};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use nuclear_ros::Time;
use nuclear_ros::msg::geometry_msgs::{self, TransformStamped};
use nuclear_ros::msg::{nav_msgs, sensor_msgs, std_msgs};

use super::conversions::header;
use crate::motion::planning::VelocityCommand;
use crate::sensing::{Description, Freshness, Sensors};

const ODOMETRY_FRAME: &str = "odom";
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
        let is_known = |&joint: &Joint| sensors.freshness[joint] != Freshness::Unknown;
        let joints = || Joint::ALL.into_iter().filter(is_known);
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
impl From<&Sensors> for sensor_msgs::Imu {
    fn from(sensors: &Sensors) -> Self {
        Self {
            header: header(sensors.time, IMU_FRAME),
            orientation: quaternion(sensors.orientation().raw()),
            angular_velocity: vector(sensors.angular_rate.raw()),
            linear_acceleration: vector(sensors.specific_force.raw()),
            ..Self::default()
        }
    }
}

impl From<&Sensors> for nav_msgs::Odometry {
    fn from(sensors: &Sensors) -> Self {
        let geometry_msgs::Vector3 { x, y, z } =
            vector(sensors.torso_to_odometry.position().coords);
        let mut odometry = Self {
            header: header(sensors.time, ODOMETRY_FRAME),
            child_frame_id: Body::darwin().torso.name.clone(),
            ..Self::default()
        };
        odometry.pose.pose = geometry_msgs::Pose {
            position: geometry_msgs::Point { x, y, z },
            orientation: quaternion(sensors.orientation().raw()),
        };
        // The twist is in the child's frame.
        odometry.twist.twist = geometry_msgs::Twist {
            linear: vector((sensors.orientation().inverse() * sensors.velocity).raw()),
            angular: vector(sensors.angular_rate.raw()),
        };
        odometry
    }
}

impl From<geometry_msgs::Twist> for VelocityCommand {
    fn from(twist: geometry_msgs::Twist) -> Self {
        Self {
            forward: twist.linear.x as f32,
            left: twist.linear.y as f32,
            turn: twist.angular.z as f32,
        }
    }
}

/// The URDF's fixed joints.
pub(super) fn fixed_transforms() -> impl Iterator<Item = TransformStamped> {
    let fixtures = Body::darwin().fixtures.iter();
    fixtures.map(|fixture| transform(Time::ZERO, &fixture.parent, &fixture.name, fixture.pose))
}

/// Gives the torso's and every joint's transform once in each `period`, and otherwise none.
pub(super) fn moving_transforms(period: Duration) -> impl Fn(&Sensors) -> Vec<TransformStamped> {
    let (body, last_slot) = (Body::darwin(), AtomicI64::new(i64::MIN));
    move |sensors| {
        let slot = sensors.time.as_nanos() / period.as_nanos() as i64;
        if last_slot.swap(slot, Ordering::Relaxed) == slot {
            return Vec::new();
        }
        let pose = sensors.torso_to_odometry.raw();
        let torso = transform(sensors.time, ODOMETRY_FRAME, &body.torso.name, pose);
        let joints = body.hinges.iter().map(|(joint, hinge)| {
            let (parent, pose) = (body.link(hinge.parent), hinge.pose(sensors.angles[joint]));
            transform(sensors.time, &parent.name, &hinge.link.name, pose)
        });
        iter::once(torso).chain(joints).collect()
    }
}

fn transform(time: Time, parent: &str, child: &str, pose: Isometry3<f32>) -> TransformStamped {
    TransformStamped {
        header: header(time, parent),
        child_frame_id: child.to_owned(),
        transform: geometry_msgs::Transform {
            translation: vector(pose.translation.vector),
            rotation: quaternion(pose.rotation),
        },
    }
}

fn vector(vector: Vector3<f32>) -> geometry_msgs::Vector3 {
    let [x, y, z] = vector.cast::<f64>().into();
    geometry_msgs::Vector3 { x, y, z }
}

fn quaternion(rotation: UnitQuaternion<f32>) -> geometry_msgs::Quaternion {
    let [x, y, z, w] = rotation.coords.cast::<f64>().normalize().into();
    geometry_msgs::Quaternion { x, y, z, w }
}
