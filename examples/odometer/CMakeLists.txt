cmake_minimum_required(VERSION 3.20)
project(odometer)

find_package(ament_cmake REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(nuclear_ros REQUIRED)
find_package(rosidl_default_generators REQUIRED)

# For other nodes, and for rcl at run time. build.rs makes the Rust types from the same files.
rosidl_generate_interfaces(${PROJECT_NAME} msg/Trip.msg DEPENDENCIES builtin_interfaces)

nuclear_ros_add_program(odometer FEATURES ros NO_DEFAULT_FEATURES)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
