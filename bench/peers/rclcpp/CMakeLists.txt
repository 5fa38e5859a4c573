cmake_minimum_required(VERSION 3.16)
project(rclcpp_peer C CXX)

find_package(rclcpp REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

# One translation unit a program: each more would compile rclcpp's templates again.
foreach(delivery intra inter)
  add_executable(rclcpp_${delivery} ${delivery}/main.cpp)
  target_compile_features(rclcpp_${delivery} PRIVATE cxx_std_17)
  target_compile_options(rclcpp_${delivery} PRIVATE -Wall -Wextra)
  target_include_directories(rclcpp_${delivery} PRIVATE . ../../stopwatch)
  target_link_libraries(rclcpp_${delivery} PRIVATE rclcpp::rclcpp)
endforeach()
target_link_libraries(rclcpp_intra PRIVATE std_msgs::std_msgs__rosidl_typesupport_cpp)
target_link_libraries(rclcpp_inter PRIVATE sensor_msgs::sensor_msgs__rosidl_typesupport_cpp)
