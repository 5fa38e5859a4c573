// The bookkeeping of the paced cases, for the C++ peers.
#pragma once

#include <atomic>
#include <cstdlib>
#include <thread>

#include "stopwatch.hpp"

namespace stopwatch {

// A figure for each message, by its number. One that never arrived has none.
using Latencies = std::vector<std::optional<std::uint64_t>>;

inline void report_paced(Plan plan, const Latencies& latencies) {
    std::size_t lost = 0;
    for (auto number = plan.warm_up; number < plan.total(); ++number) {
        if (const auto ns = latencies[number]) {
            std::cout << *ns << '\n';
        } else {
            ++lost;
        }
    }
    std::cout << "lost " << lost << '\n';
}

// Reads the two ends of a payload, as every receiver must before it reads the clock.
inline void touch(const std::vector<std::uint8_t>& bytes) {
    if (bytes.empty()) return;
    [[maybe_unused]] const volatile int ends = bytes.front() + bytes.back();
}

// When each message left and arrived. One thread at a time may send, and any may receive.
class Logbook {
public:
    explicit Logbook(Plan plan, std::size_t receivers = 1)
        : plan_(plan), receivers_(receivers), arrivals_(plan.total()) {
        departures_.reserve(plan.total());
    }

    bool has_more() const { return departures_.size() < plan_.total(); }

    // Stamps the next message, and gives the number that it must carry.
    std::uint64_t depart() {
        departures_.push_back(now_ns());
        return departures_.size() - 1;
    }

    // A message has arrived when the last of its receivers says so.
    void arrive(std::uint64_t number) {
        auto& arrival = arrivals_[number];
        if (receivers_ > 1 && ++arrival.receivers < receivers_) return;
        arrival.ns = now_ns();
        ++arrived_;
    }

    // For the sender, once it has no more: whether all have arrived, or had their time to.
    bool is_over() const { return arrived_ == plan_.total() || now_ns() > departures_.back() + PATIENCE_NS; }

    // Calls `send` from this thread after each period's sleep, and returns when the run is over.
    template <typename Send>
    void pace(Send send) {
        while (has_more() || !is_over()) {
            std::this_thread::sleep_for(plan_.period());
            if (has_more()) send();
        }
    }

    void report() const {
        Latencies latencies(plan_.total());
        for (std::size_t number = 0; number < departures_.size(); ++number) {
            if (const auto ns = arrivals_[number].ns) latencies[number] = *ns - departures_[number];
        }
        report_paced(plan_, latencies);
    }

private:
    static constexpr std::uint64_t PATIENCE_NS = 1'000'000'000;

    struct Arrival {
        std::atomic<std::size_t> receivers{0};
        std::optional<std::uint64_t> ns;
    };

    Plan plan_;
    std::size_t receivers_;
    std::vector<Arrival> arrivals_;
    // Sender and receiver write to different cache lines, so neither waits for the other's notes.
    alignas(64) std::vector<std::uint64_t> departures_;
    alignas(64) std::atomic<std::size_t> arrived_{0};
};

// When a timer's callbacks began, for `period_error`.
class Ticks {
public:
    explicit Ticks(Plan plan) : plan_(plan) { ticks_.reserve(plan.total() + 1); }

    bool wants_more() {
        if (ticks_.size() <= plan_.total()) ticks_.push_back(now_ns());
        return ticks_.size() <= plan_.total();
    }

    void report() const {
        const auto period_ns = std::chrono::nanoseconds(plan_.period()).count();
        Latencies errors(plan_.total());
        for (std::size_t end = 1; end < ticks_.size(); ++end) {
            errors[end - 1] = std::abs(static_cast<std::int64_t>(ticks_[end] - ticks_[end - 1]) - period_ns);
        }
        report_paced(plan_, errors);
    }

private:
    Plan plan_;
    std::vector<std::uint64_t> ticks_;
};

}  // namespace stopwatch
