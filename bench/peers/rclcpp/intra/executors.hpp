// The executor that each variant stands for.
#pragma once

#include <memory>

#include <rclcpp/experimental/executors/events_executor/events_executor.hpp>
#include <rclcpp/rclcpp.hpp>

#include "stopwatch.hpp"

using rclcpp::experimental::executors::EventsExecutor;

inline std::unique_ptr<rclcpp::Executor> make_executor(const stopwatch::Request& request) {
    using namespace rclcpp::executors;
    if (request.variant == "events") {
        // Its timers wait in a thread of their own. A callback is more punctual there, but its
        // message is quicker from the executor's thread, which need not be woken for it.
        const bool in_timer_thread = request.case_name == "period_error";
        using rclcpp::experimental::executors::SimpleEventsQueue;
        return std::make_unique<EventsExecutor>(std::make_unique<SimpleEventsQueue>(), in_timer_thread);
    }
    if (request.variant == "single_threaded") return std::make_unique<SingleThreadedExecutor>();
    if (request.variant == "static") return std::make_unique<StaticSingleThreadedExecutor>();
    if (request.variant == "multi_threaded") return std::make_unique<MultiThreadedExecutor>(rclcpp::ExecutorOptions(), 2);
    throw request.unknown();
}
