// The cases in which a timer or a thread sends one message a period.
#pragma once

#include <std_msgs/msg/u_int64.hpp>
#include <std_msgs/msg/u_int8_multi_array.hpp>

#include "lean_node.hpp"
#include "paced.hpp"

namespace paced {

using stopwatch::Logbook;
using Number = std_msgs::msg::UInt64;
using Payload = std_msgs::msg::UInt8MultiArray;

// Deep enough that a thread kept off its core for a while loses nothing.
constexpr std::size_t DEPTH = 100;

// Subscribes `receivers` callbacks to a small message, and gives the function that sends one.
inline auto connect(LeanNode& node, Logbook& logbook, std::size_t receivers) {
    const auto arrive = [&logbook](auto number) { logbook.arrive(number->data); };
    if (receivers == 1) {
        node.subscribe<Number::UniquePtr>("number", DEPTH, arrive);
    } else {
        // Owners would each get a copy.
        for (std::size_t index = 0; index < receivers; ++index) {
            node.subscribe<Number::ConstSharedPtr>("number", DEPTH, arrive);
        }
    }
    return [&logbook, publisher = node.advertise<Number>("number", DEPTH)] {
        auto number = std::make_unique<Number>();
        number->data = logbook.depart();
        publisher->publish(std::move(number));
    };
}

template <typename Send>
void send_by_timer(stopwatch::Plan plan, rclcpp::Executor& executor, LeanNode& node, Logbook& logbook, Send send) {
    node.every(plan.period(), [&] {
        if (logbook.has_more()) {
            send();
        } else if (logbook.is_over()) {
            executor.cancel();
        }
    });
    node.add_to(executor);
    executor.spin();
    logbook.report();
}

inline void fan_out(stopwatch::Plan plan, rclcpp::Executor& executor, std::size_t receivers) {
    Logbook logbook(plan, receivers);
    LeanNode node("fan_out", Delivery::INTRA_PROCESS);
    send_by_timer(plan, executor, node, logbook, connect(node, logbook, receivers));
}

// The receiver hands each message back. It shares a callback group with the timer, so needs no lock.
inline void payload(stopwatch::Plan plan, rclcpp::Executor& executor, std::size_t bytes) {
    Logbook logbook(plan);
    Payload::UniquePtr spare;
    LeanNode node("payload", Delivery::INTRA_PROCESS);
    node.subscribe<Payload::UniquePtr>("payload", DEPTH, [&](Payload::UniquePtr payload) {
        stopwatch::touch(payload->data);
        logbook.arrive(payload->layout.data_offset);
        spare = std::move(payload);
    });
    auto* publisher = node.advertise<Payload>("payload", DEPTH);
    send_by_timer(plan, executor, node, logbook, [&] {
        auto payload = spare ? std::move(spare) : std::make_unique<Payload>();
        payload->data.resize(bytes, 1);
        payload->layout.data_offset = logbook.depart();
        publisher->publish(std::move(payload));
    });
}

enum class Worker { SLEEPS, SPINS };

inline void cross_thread(stopwatch::Plan plan, rclcpp::Executor& executor, Worker worker) {
    Logbook logbook(plan);
    LeanNode node("cross_thread", Delivery::INTRA_PROCESS);
    const auto send = connect(node, logbook, 1);
    node.add_to(executor);

    std::atomic<bool> is_over{false};
    std::thread sender([&] {
        logbook.pace(send);
        is_over = true;
        executor.cancel();
    });
    if (worker == Worker::SLEEPS) executor.spin();
    while (!is_over) executor.spin_some();
    sender.join();
    logbook.report();
}

inline void period_error(stopwatch::Plan plan, rclcpp::Executor& executor) {
    stopwatch::Ticks ticks(plan);
    LeanNode node("period_error", Delivery::INTRA_PROCESS);
    node.every(plan.period(), [&] {
        if (!ticks.wants_more()) executor.cancel();
    });
    node.add_to(executor);
    executor.spin();
    ticks.report();
}

}  // namespace paced
