//! The robot as ROS 2 sees it. No other module names a ROS type.

mod body;
mod camera;
mod conversions;

use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Qos, RosArgs, Topic, Transport};
use nuclear_ros::msg::{geometry_msgs, nav_msgs, sensor_msgs, std_msgs};

use crate::motion::planning::VelocityCommand;
use crate::sensing::{Description, Sensors};
use crate::vision::Balls;

nuclear_ros::interfaces::include_package!("nuclear_ros");

/// Every fourth bus cycle, which is about rviz's frame rate.
const POSE_PERIOD: Duration = Duration::from_millis(32);

/// How the robot joins ROS.
#[derive(Clone, Debug, clap::Args)]
pub struct NodeOptions {
    /// How to reach other nodes: zenoh, ros or none
    #[arg(long, global = true, value_name = "NAME", default_value_t)]
    pub transport: Transport,
    /// What followed `--ros-args`, which is split off before clap sees the command line.
    #[arg(skip)]
    pub ros_args: RosArgs,
}

/// No transport, so that a plant that a test describes stays off the network in every build.
impl Default for NodeOptions {
    fn default() -> Self {
        Self {
            transport: Transport::None,
            ros_args: RosArgs::default(),
        }
    }
}

impl NodeOptions {
    /// The node `darwin`, with no topics yet.
    pub fn node(&self) -> Bridge {
        Bridge::new("darwin")
            .transport(self.transport.clone())
            .ros_args(self.ros_args.clone())
            .diagnostics()
    }
}

/// Adds the topics of the camera and the ball detector. The plant needs [`vision`](crate::vision).
pub fn with_vision(node: Bridge) -> Bridge {
    camera::export(node).export::<Balls, msg::Balls>("balls")
}

/// Adds the body's description, state and transforms. The plant needs [`Sensing`](crate::sensing::Sensing).
pub fn with_body(node: Bridge) -> Bridge {
    let description = Topic::new("robot_description").qos(Qos::reliable(1).latched());
    node.export::<Description, std_msgs::String>(description)
        .export::<Sensors, sensor_msgs::JointState>("joint_states")
        .export::<Sensors, sensor_msgs::Imu>("imu")
        .export::<Sensors, nav_msgs::Odometry>(
            Topic::new("odom").max_rate(POSE_PERIOD.as_secs_f64().recip()),
        )
        .static_transforms(body::fixed_transforms())
        .export_transforms(body::moving_transforms(POSE_PERIOD))
}

/// Adds `cmd_vel`. Only the newest command matters, and best effort hears every kind of publisher.
pub fn with_teleop(node: Bridge) -> Bridge {
    let topic = Topic::new("cmd_vel").qos(Qos::best_effort(1));
    node.import::<geometry_msgs::Twist, VelocityCommand>(topic)
}
