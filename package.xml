<?xml version="1.0"?>
<package format="3">
  <name>nuclear_ros</name>
  <version>0.1.0</version>
  <description>
    The NUClear robot architecture in Rust, as a ROS 2 node runtime, and a Darwin-OP soccer robot
    built on it.
  </description>
  <maintainer email="maintainers@nuclear-ros.invalid">The nuclear_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>cargo</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <!-- r2r_rcl generates its bindings with libclang, from these headers among others. -->
  <build_depend>clang</build_depend>
  <build_depend>libclang-dev</build_depend>
  <build_depend>rosidl_typesupport_introspection_c</build_depend>

  <!-- A package that calls nuclear_ros_add_program compiles the same crates. -->
  <buildtool_export_depend>cargo</buildtool_export_depend>
  <build_export_depend>clang</build_export_depend>
  <build_export_depend>libclang-dev</build_export_depend>
  <build_export_depend>rosidl_typesupport_introspection_c</build_export_depend>

  <!-- What r2r_rcl links. -->
  <depend>rcl</depend>
  <depend>rcl_logging_spdlog</depend>
  <depend>rcl_yaml_param_parser</depend>
  <depend>rcutils</depend>
  <depend>rmw</depend>
  <depend>rmw_implementation</depend>
  <depend>rosidl_runtime_c</depend>
  <depend>rosidl_typesupport_c</depend>

  <!-- msg/ uses std_msgs. The type support of the others is loaded at run time. -->
  <depend>std_msgs</depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <test_depend>python3-yaml</test_depend>
  <exec_depend>ros2launch</exec_depend>

  <test_depend>python3-pytest</test_depend>
  <test_depend>rclpy</test_depend>
  <test_depend>std_srvs</test_depend>
  <test_depend>test_msgs</test_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
