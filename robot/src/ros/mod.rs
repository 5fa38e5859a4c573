//! The robot as ROS 2 sees it. No other module names a ROS type.

mod conversions;

use nuclear_ros::bridge::{Bridge, Qos, RosArgs, Topic, Transport};
use nuclear_ros::msg::sensor_msgs;

use crate::vision::{Balls, Image};

nuclear_ros::interfaces::include_package!("nuclear_ros");

/// Reliable, since rviz by default hears nothing else. Shallow, since an old image is of no use.
const IMAGE_QOS: Qos = Qos::reliable(2);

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

/// Adds the topics of the camera and the ball detector.
pub fn with_vision(node: Bridge) -> Bridge {
    node.export::<Image, sensor_msgs::Image>(Topic::new("camera/image_raw").qos(IMAGE_QOS))
        .export::<Balls, msg::Balls>("balls")
}
