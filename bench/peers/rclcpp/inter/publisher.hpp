// The native publisher that the others are compared with.
#pragma once

#include <thread>

#include "lean_node.hpp"
#include "stopwatch.hpp"
#include "topic.hpp"

template <typename Condition>
bool becomes_true(std::chrono::seconds patience, Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
}

// One message serves every time: the middleware serialises straight from it.
inline void publish(stopwatch::Plan plan, Image image) {
    using namespace std::chrono_literals;
    LeanNode node("publisher", Delivery::MIDDLEWARE);
    auto* publisher = node.advertise<Image>(TOPIC, DEPTH);
    const auto is_matched = [&] { return publisher->get_subscription_count() > 0; };
    if (!becomes_true(10s, is_matched)) throw std::runtime_error("no subscriber was matched in 10 s");
    std::this_thread::sleep_for(200ms);

    rclcpp::executors::SingleThreadedExecutor executor;
    std::size_t sent = 0;
    node.every(plan.period(), [&] {
        image.header.frame_id = std::to_string(sent);
        image.header.stamp = rclcpp::Time(static_cast<std::int64_t>(stopwatch::now_ns()));
        publisher->publish(image);
        if (++sent >= plan.total()) executor.cancel();
    });
    node.add_to(executor);
    executor.spin();
    becomes_true(1s, [&] { return !is_matched(); });
}
