# One ament_cmake package holds both the messages and the program, since only CMake packages can
# generate interfaces. The two halves build side by side: cargo reads the .msg files itself, and
# the program loads ROS's type support for them when it runs.
cmake_minimum_required(VERSION 3.20)
project(nuclear_ros)

option(NUCLEAR_ROS_ZENOH "Give darwin the Zenoh transport too, which is slow to compile" ON)

find_package(ament_cmake REQUIRED)
find_package(rcl REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB messages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES std_msgs)

include(cmake/nuclear_ros_add_program.cmake)
set(features ros)
if(NUCLEAR_ROS_ZENOH)
  list(APPEND features zenoh)
endif()
# Without PACKAGE, cargo would add the features that the workspace's other crates ask for.
nuclear_ros_add_program(darwin PACKAGE darwin FEATURES ${features} NO_DEFAULT_FEATURES LOCKED)
install(DIRECTORY launch rviz robot/config DESTINATION share/${PROJECT_NAME})

# latency.launch.py compiles the benchmark when it runs, against the peers that are installed then.
file(WRITE "${PROJECT_BINARY_DIR}/sources.txt" "${PROJECT_SOURCE_DIR}\n")
install(FILES "${PROJECT_BINARY_DIR}/sources.txt" DESTINATION share/${PROJECT_NAME})

ament_export_dependencies(rosidl_default_runtime)
ament_package(CONFIG_EXTRAS cmake/nuclear_ros_add_program.cmake)
