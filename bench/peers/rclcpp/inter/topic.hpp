// What the two ends of a mirror case agree on.
#pragma once

#include <sensor_msgs/msg/image.hpp>

using sensor_msgs::msg::Image;

constexpr auto TOPIC = "/bench";
// The rest of the QoS is the default: reliable and volatile.
constexpr std::size_t DEPTH = 10;
