//! The robot as ROS 2 sees it. No other module names a ROS type.

nuclear_ros::interfaces::include_package!("nuclear_ros");
