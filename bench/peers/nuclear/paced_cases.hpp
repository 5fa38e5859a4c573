// The cases in which a timer or a thread sends one message a period.
#pragma once

#include <algorithm>

#include "module.hpp"
#include "paced.hpp"

namespace paced {

namespace word = NUClear::dsl::word;
using stopwatch::Logbook;

struct Message {
    std::uint64_t number = 0;
    std::vector<std::uint8_t> bytes;
};

// Recycles its messages. Otherwise each emit would free the last, which NUClear stores, on the clock.
class Sender {
public:
    Sender(NUClear::PowerPlant& plant, Logbook& logbook, std::size_t bytes)
        : plant_(plant), logbook_(logbook), bytes_(bytes) {}

    void send() {
        auto message = unused_message();
        message->number = logbook_.depart();
        plant_.emit_shared<word::emit::Local>(std::move(message));
    }

private:
    std::shared_ptr<Message> unused_message() {
        const auto is_unused = [](const auto& message) { return message.use_count() == 1; };
        const auto unused = std::find_if(messages_.begin(), messages_.end(), is_unused);
        // Orders the last receiver's reads before our writes, which use_count alone does not.
        std::atomic_thread_fence(std::memory_order_acquire);
        if (unused != messages_.end()) return *unused;
        return messages_.emplace_back(std::make_shared<Message>(Message{0, std::vector<std::uint8_t>(bytes_, 1)}));
    }

    NUClear::PowerPlant& plant_;
    Logbook& logbook_;
    std::size_t bytes_;
    std::vector<std::shared_ptr<Message>> messages_;
};

inline void install_receiver(NUClear::PowerPlant& plant, Logbook& logbook) {
    react<word::Trigger<Message>>(plant).then([&logbook](const Message& message) {
        stopwatch::touch(message.bytes);
        logbook.arrive(message.number);
    });
}

// Single keeps two workers from running two ticks at once.
inline auto every(NUClear::PowerPlant& plant, NUClear::clock::duration period) {
    plant.install<NUClear::extension::ChronoController>();
    return react<word::Every<>, word::Single>(plant, std::move(period));
}

inline void from_timer(stopwatch::Plan plan, NUClear::PowerPlant& plant, std::size_t receivers, std::size_t bytes) {
    Logbook logbook(plan, receivers);
    Sender sender(plant, logbook, bytes);
    for (std::size_t index = 0; index < receivers; ++index) install_receiver(plant, logbook);
    every(plant, plan.period()).then([&] {
        if (logbook.has_more()) {
            sender.send();
        } else if (logbook.is_over()) {
            plant.shutdown();
        }
    });
    plant.start();
    logbook.report();
}

inline void cross_thread(stopwatch::Plan plan, NUClear::PowerPlant& plant) {
    Logbook logbook(plan);
    Sender sender(plant, logbook, 0);
    install_receiver(plant, logbook);
    // Started from here, since a thread that a reaction started would inherit its real-time priority.
    std::thread thread([&] {
        logbook.pace([&] { sender.send(); });
        plant.shutdown();
    });
    plant.start();
    thread.join();
    logbook.report();
}

inline void period_error(stopwatch::Plan plan, NUClear::PowerPlant& plant) {
    stopwatch::Ticks ticks(plan);
    every(plant, plan.period()).then([&] {
        if (!ticks.wants_more()) plant.shutdown();
    });
    plant.start();
    ticks.report();
}

}  // namespace paced
