// The subscriber to which every DDS publisher is measured.
#pragma once

#include "lean_node.hpp"
#include "paced.hpp"
#include "topic.hpp"

inline void subscribe(stopwatch::Plan plan, std::size_t bytes) {
    constexpr std::uint64_t SECOND_NS = 1'000'000'000;
    stopwatch::Latencies latencies(plan.total());
    auto deadline_ns = stopwatch::now_ns() + 15 * SECOND_NS;

    LeanNode node("subscriber", Delivery::MIDDLEWARE);
    node.subscribe<Image::ConstSharedPtr>(TOPIC, DEPTH, [&](Image::ConstSharedPtr image) {
        const auto now_ns = stopwatch::now_ns();
        const auto number = stopwatch::whole_number(image->header.frame_id);
        if (!number || *number >= plan.total() || image->data.size() != bytes) {
            throw std::runtime_error("message '" + image->header.frame_id + "', of " +
                                     std::to_string(image->data.size()) + " bytes, is not of this case and plan");
        }
        latencies[*number] = now_ns - rclcpp::Time(image->header.stamp).nanoseconds();
        deadline_ns = *number + 1 == plan.total() ? now_ns : now_ns + 2 * SECOND_NS;
    });

    rclcpp::executors::SingleThreadedExecutor executor;
    node.add_to(executor);
    for (auto now_ns = stopwatch::now_ns(); now_ns < deadline_ns; now_ns = stopwatch::now_ns()) {
        executor.spin_once(std::chrono::nanoseconds(deadline_ns - now_ns));
    }
    stopwatch::report_paced(plan, latencies);
}
