//! The robot as ROS 2 sees it. No other module names a ROS type.

mod body;
mod camera;
mod conversions;
mod frames;
mod markers;
mod navigation;
mod recorded;

use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Qos, RosArgs, Topic, Transport};
use nuclear_ros::msg::{geometry_msgs, nav_msgs, sensor_msgs, std_msgs};

pub use self::frames::FramePrefix;
pub use self::navigation::RefusedPose;
pub(crate) use self::recorded::{frame_track, is_no_copy_of_frames};
use crate::behaviour::{GoalPose, PlannedPath};
use crate::localisation::{Relocate, RobotPose};
use crate::motion::planning::VelocityCommand;
use crate::sensing::{Description, Sensors};

nuclear_ros::interfaces::include_package!("nuclear_ros");

/// Every fourth bus cycle, which is about rviz's frame rate.
const POSE_PERIOD: Duration = Duration::from_millis(32);

/// In hertz. rviz builds each marker anew when it comes.
const MARKER_RATE: f64 = 10.0;

/// How the robot joins ROS.
#[derive(Clone, Debug, clap::Args)]
pub struct NodeOptions {
    /// How to reach other nodes: zenoh, ros or none
    #[arg(long, global = true, value_name = "NAME", default_value_t)]
    pub transport: Transport,
    /// Put this before the names of the robot's frames, as in robot1/base_link
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        default_value = "",
        hide_default_value = true
    )]
    pub frame_prefix: FramePrefix,
    /// What followed `--ros-args`, which is split off before clap sees the command line.
    #[arg(skip)]
    pub ros_args: RosArgs,
}

/// No transport, so that a plant that a test describes stays off the network in every build.
impl Default for NodeOptions {
    fn default() -> Self {
        Self {
            transport: Transport::None,
            frame_prefix: FramePrefix::default(),
            ros_args: RosArgs::default(),
        }
    }
}

impl NodeOptions {
    /// The node `darwin`, with no topics yet.
    pub(crate) fn node(&self) -> Bridge {
        Bridge::new("darwin")
            .transport(self.transport.clone())
            .ros_args(self.ros_args.clone())
            .diagnostics()
    }
}

/// Adds the topics of the camera and the ball detector. The plant needs [`vision`](crate::vision).
pub(crate) fn with_vision(node: Bridge, prefix: &FramePrefix) -> Bridge {
    camera::export(node, prefix).export_with("balls", prefix.given_to(conversions::balls))
}

/// Adds the body's description, state and transforms. The plant needs [`Sensing`](crate::sensing::Sensing).
pub(crate) fn with_body(node: Bridge, prefix: &FramePrefix) -> Bridge {
    let description = Topic::new("robot_description").qos(Qos::reliable(1).latched());
    node.export::<Description, std_msgs::String>(description)
        .export::<Sensors, sensor_msgs::JointState>("joint_states")
        .export_with("imu", prefix.given_to(body::imu))
        .export_with(
            Topic::new("odom").max_rate(POSE_PERIOD.as_secs_f64().recip()),
            prefix.given_to(body::odometry),
        )
        .static_transforms(body::fixed_transforms(prefix))
        .export_transforms(body::moving_transforms(POSE_PERIOD, prefix.clone()))
}

/// Adds where the robot is and what it sees there. The plant needs [`localisation`](crate::localisation).
pub(crate) fn with_localisation(node: Bridge, prefix: &FramePrefix) -> Bridge {
    node.export::<RobotPose, geometry_msgs::PoseWithCovarianceStamped>("pose")
        .export_with(Topic::new("markers").max_rate(MARKER_RATE), markers::draw)
        .export_transforms(prefix.given_to(navigation::map_to_odometry))
        .import::<geometry_msgs::PoseWithCovarianceStamped, Relocate>("initialpose")
}

/// Adds where the robot means to walk, and `goal_pose`. The plant needs [`behaviour`](crate::behaviour).
pub(crate) fn with_behaviour(node: Bridge) -> Bridge {
    node.export::<PlannedPath, nav_msgs::Path>("path")
        .import::<geometry_msgs::PoseStamped, GoalPose>("goal_pose")
}

/// Adds `cmd_vel`. Only the newest command matters, and best effort hears every kind of publisher.
pub(crate) fn with_teleop(node: Bridge) -> Bridge {
    let topic = Topic::new("cmd_vel").qos(Qos::best_effort(1));
    node.import::<geometry_msgs::Twist, VelocityCommand>(topic)
}
