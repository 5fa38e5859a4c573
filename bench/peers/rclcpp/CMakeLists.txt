cmake_minimum_required(VERSION 3.16)
project(rclcpp_peer C CXX)

find_package(rclcpp REQUIRED)
find_package(std_msgs REQUIRED)

add_executable(rclcpp_intra intra.cpp)
target_compile_features(rclcpp_intra PRIVATE cxx_std_17)
target_compile_options(rclcpp_intra PRIVATE -Wall -Wextra)
target_include_directories(rclcpp_intra PRIVATE ../../stopwatch)
target_link_libraries(rclcpp_intra PRIVATE rclcpp::rclcpp std_msgs::std_msgs__rosidl_typesupport_cpp)
