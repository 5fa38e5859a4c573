//! The node's topics, and the conversions between ROS's types and ours.

use crate::drive::Command;
use crate::motion::{Pose, Velocity};
use crate::odometer::Odometry;
use crate::scan::{LaserMount, Scan};
use nuclear_ros::Time;
use nuclear_ros::bridge::{Bridge, Qos, Topic};
use nuclear_ros::msg::geometry_msgs::{
    self, Point, Quaternion, Transform, TransformStamped, Twist, Vector3,
};
use nuclear_ros::msg::{nav_msgs, sensor_msgs::LaserScan, std_msgs::Header};

const ODOM_FRAME: &str = "odom";
const BASE_FRAME: &str = "base_link";
const LASER_FRAME: &str = "laser";

/// Adds `cmd_vel`, `odom`, `scan`, `/tf` and `/tf_static` to the node.
pub fn with_topics(bridge: Bridge) -> Bridge {
    bridge
        .import::<Twist, Command>(Topic::new("cmd_vel").qos(Qos::reliable(1)))
        .export::<Odometry, nav_msgs::Odometry>("odom")
        .export::<Scan, LaserScan>("scan")
        .export_transforms(|odometry: &Odometry| {
            [transform(
                header(ODOM_FRAME, odometry.read_at),
                BASE_FRAME,
                odometry.pose,
            )]
        })
        .export_static_transforms(|mount: &LaserMount| {
            let laser = Pose {
                x: mount.ahead,
                ..Pose::default()
            };
            [transform(
                header(BASE_FRAME, Time::default()),
                LASER_FRAME,
                laser,
            )]
        })
}

impl TryFrom<Twist> for Command {
    type Error = &'static str;

    fn try_from(twist: Twist) -> Result<Self, Self::Error> {
        let (forward, turn) = (twist.linear.x, twist.angular.z);
        if forward.is_finite() && turn.is_finite() {
            Ok(Self(Velocity { forward, turn }))
        } else {
            Err("linear.x and angular.z must be finite")
        }
    }
}

impl From<&Odometry> for nav_msgs::Odometry {
    fn from(odometry: &Odometry) -> Self {
        let Pose { x, y, heading } = odometry.pose;
        let mut message = Self {
            header: header(ODOM_FRAME, odometry.read_at),
            child_frame_id: BASE_FRAME.to_owned(),
            ..Self::default()
        };
        message.pose.pose = geometry_msgs::Pose {
            position: Point { x, y, z: 0.0 },
            orientation: yaw(heading),
        };
        message.twist.twist.linear.x = odometry.velocity.forward;
        message.twist.twist.angular.z = odometry.velocity.turn;
        message
    }
}

impl From<&Scan> for LaserScan {
    fn from(scan: &Scan) -> Self {
        Self {
            header: header(LASER_FRAME, scan.taken_at),
            angle_min: Scan::FIRST_BEARING as f32,
            angle_max: Scan::bearings().last().unwrap_or_default() as f32,
            angle_increment: Scan::STEP as f32,
            scan_time: Scan::PERIOD.as_secs_f32(),
            range_max: Scan::REACH as f32,
            ranges: scan.ranges.iter().map(|range| *range as f32).collect(),
            ..Self::default()
        }
    }
}

fn header(frame: &str, time: Time) -> Header {
    Header {
        stamp: time.into(),
        frame_id: frame.to_owned(),
    }
}

fn transform(header: Header, child: &str, Pose { x, y, heading }: Pose) -> TransformStamped {
    TransformStamped {
        header,
        child_frame_id: child.to_owned(),
        transform: Transform {
            translation: Vector3 { x, y, z: 0.0 },
            rotation: yaw(heading),
        },
    }
}

fn yaw(heading: f64) -> Quaternion {
    let (z, w) = (heading / 2.0).sin_cos();
    Quaternion {
        x: 0.0,
        y: 0.0,
        z,
        w,
    }
}
