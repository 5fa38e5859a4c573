<?xml version="1.0"?>
<package format="3">
  <name>odometer</name>
  <version>0.1.0</version>
  <description>A ROS 2 package of your own, built on nuclear_ros.</description>
  <maintainer email="maintainers@nuclear-ros.invalid">The nuclear_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <depend>builtin_interfaces</depend>
  <depend>nuclear_ros</depend>

  <!-- The type support of every message and service that the node uses is loaded at run time. -->
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <exec_depend>launch_xml</exec_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
