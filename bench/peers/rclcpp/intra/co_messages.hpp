// A trigger whose callback reads three values that other subscriptions have cached.
#pragma once

#include <array>

#include <std_msgs/msg/u_int64.hpp>

#include "executors.hpp"
#include "lean_node.hpp"

inline void co_messages(stopwatch::Plan plan, rclcpp::Executor& executor) {
    using Round = std_msgs::msg::UInt64;
    stopwatch::Stopwatch stopwatch(plan);
    LeanNode node("rounds", Delivery::INTRA_PROCESS);

    std::array<std::uint64_t, 3> newest{};
    std::array<rclcpp::Publisher<Round>*, 3> values{};
    for (std::size_t index = 0; index < values.size(); ++index) {
        const auto topic = "value_" + std::to_string(index);
        values[index] = node.advertise<Round>(topic, 1);
        node.subscribe<Round::UniquePtr>(topic, 1, [&cache = newest[index]](Round::UniquePtr value) {
            cache = value->data;
        });
    }

    auto* trigger = node.advertise<Round>("trigger", 1);
    node.subscribe<Round::UniquePtr>("request", 1, [&](Round::UniquePtr round) {
        ++round->data;
        for (auto* value : values) value->publish(*round);
        trigger->publish(std::move(round));
    });

    // The other executors may run the trigger's callback before those that cache its values.
    const bool keeps_order = dynamic_cast<EventsExecutor*>(&executor);
    auto* request = node.advertise<Round>("request", 1);
    node.subscribe<Round::UniquePtr>("trigger", 1, [&](Round::UniquePtr round) {
        const bool are_fresh = newest == std::array{round->data, round->data, round->data};
        if (!are_fresh && keeps_order) throw std::runtime_error("a trigger overtook its values");
        if (stopwatch.wants_more(round->data)) {
            request->publish(std::move(round));
        } else {
            executor.cancel();
        }
    });

    node.add_to(executor);
    request->publish(std::make_unique<Round>());
    executor.spin();
    stopwatch.report();
}
