// The cases in which counts go round rings of topics.
#pragma once

#include <deque>
#include <thread>

#include <std_msgs/msg/u_int64.hpp>

#include "lean_node.hpp"
#include "throughput.hpp"

namespace rings {

using Count = std_msgs::msg::UInt64;

// One unique_ptr goes round for as long as `wants_more` of its hops: it is never copied or allocated.
template <typename WantsMore>
void start(LeanNode& node, const std::string& name, std::size_t stages, WantsMore wants_more) {
    const auto topic = [&](std::size_t stage) { return name + "_" + std::to_string(stage % stages); };
    rclcpp::Publisher<Count>* next = nullptr;
    for (std::size_t stage = 0; stage < stages; ++stage) {
        next = node.advertise<Count>(topic(stage + 1), 1);
        node.subscribe<Count::UniquePtr>(topic(stage), 1, [wants_more, next](Count::UniquePtr count) {
            if (wants_more(count->data++)) next->publish(std::move(count));
        });
    }
    next->publish(std::make_unique<Count>());
}

// A ring of `stages`, among `topics` in all that have a subscriber.
inline void chain(stopwatch::Plan plan, rclcpp::Executor& executor, std::size_t stages, std::size_t topics) {
    stopwatch::Stopwatch stopwatch(plan);
    LeanNode node("ring", Delivery::INTRA_PROCESS);
    for (auto topic = stages; topic < topics; ++topic) {
        node.subscribe<Count::UniquePtr>("silent_" + std::to_string(topic), 1, [](Count::UniquePtr) {});
    }
    start(node, "count", stages, [&](std::uint64_t hops) {
        if (stopwatch.wants_more(hops)) return true;
        executor.cancel();
        return false;
    });
    node.add_to(executor);
    executor.spin();
    stopwatch.report();
}

// The rings are dealt out to the executors, each of which has a node and a thread.
inline void throughput(stopwatch::Plan plan, const std::vector<rclcpp::Executor*>& executors) {
    stopwatch::Throughput throughput(plan);
    std::deque<LeanNode> nodes;
    while (nodes.size() < executors.size()) {
        nodes.emplace_back("rings_" + std::to_string(nodes.size()), Delivery::INTRA_PROCESS);
    }
    const bool has_threads = dynamic_cast<rclcpp::executors::MultiThreadedExecutor*>(executors.front());
    for (std::size_t ring = 0; ring < throughput.RINGS; ++ring) {
        auto& node = nodes[ring % nodes.size()];
        if (has_threads) node.start_group();
        start(node, "ring_" + std::to_string(ring), 2, [&, ring](std::uint64_t hops) {
            if (throughput.wants_more(ring, hops)) return true;
            if (throughput.is_over()) {
                for (auto* executor : executors) executor->cancel();
            }
            return false;
        });
    }
    std::vector<std::thread> threads;
    for (std::size_t index = 0; index < executors.size(); ++index) {
        nodes[index].add_to(*executors[index]);
        threads.emplace_back(&rclcpp::Executor::spin, executors[index]);
    }
    for (auto& thread : threads) thread.join();
    throughput.report();
}

}  // namespace rings
