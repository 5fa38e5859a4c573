# One ament_cmake package holds both the messages and the program, since only CMake packages can
# generate interfaces. The two halves build side by side: cargo reads the .msg files itself, and
# the program loads ROS's type support for them when it runs.
cmake_minimum_required(VERSION 3.20)
project(nuclear_ros)

find_package(ament_cmake REQUIRED)
find_package(rcl REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB messages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES std_msgs)

include(cmake/nuclear_ros_add_program.cmake)
nuclear_ros_add_program(darwin FEATURES ros)
install(DIRECTORY robot/config DESTINATION share/${PROJECT_NAME})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
