// The `stopwatch` crate (src/lib.rs, which documents it) for the C++ peers.
#pragma once

#include <charconv>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stopwatch {

// On Linux, steady_clock is CLOCK_MONOTONIC, which all processes share.
inline std::uint64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline std::optional<std::size_t> whole_number(std::string_view text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

struct Plan {
    std::size_t warm_up;
    std::size_t samples;
    std::uint64_t steps;

    std::size_t total() const { return warm_up + samples; }

    // In a paced case, STEPS is the period.
    std::chrono::microseconds period() const { return std::chrono::microseconds(steps); }
};

struct Request {
    std::string case_name;
    std::string variant;
    Plan plan;

    static Request from_args(int argc, char** argv) {
        if (argc != 6) {
            throw std::invalid_argument("expected the arguments CASE VARIANT WARM_UP SAMPLES STEPS");
        }
        const auto number = [](const std::string& text) {
            if (const auto number = whole_number(text)) return *number;
            throw std::invalid_argument("expected a whole number, found " + text);
        };
        return {argv[1], argv[2], {number(argv[3]), number(argv[4]), number(argv[5])}};
    }

    // The 64 of `fan_out_64`, given `fan_out_`.
    std::optional<std::size_t> parameter(std::string_view prefix) const {
        if (case_name.compare(0, prefix.size(), prefix) != 0) return std::nullopt;
        return whole_number(case_name.substr(prefix.size()));
    }

    std::invalid_argument unknown() const {
        return std::invalid_argument("no case " + case_name + " with variant " + variant);
    }
};

// The whole of a program's `main`: an exception ends it with its cause, and status 1.
inline int run(int argc, char** argv, void (*measure)(const Request&)) {
    try {
        std::cout << std::fixed;
        measure(Request::from_args(argc, argv));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

class Stopwatch {
public:
    explicit Stopwatch(Plan plan) : plan_(plan) { readings_.reserve(plan.total() + 1); }

    bool wants_more(std::uint64_t steps) { return steps < next_reading_ || read(steps); }

    void report() const {
        for (auto end = plan_.warm_up + 1; end < readings_.size(); ++end) {
            const auto ns = readings_[end].ns - readings_[end - 1].ns;
            const auto steps = readings_[end].steps - readings_[end - 1].steps;
            std::cout << static_cast<double>(ns) / static_cast<double>(steps) << '\n';
        }
    }

private:
    struct Reading {
        std::uint64_t steps;
        std::uint64_t ns;
    };

    bool read(std::uint64_t steps) {
        readings_.push_back({steps, now_ns()});
        next_reading_ = steps + plan_.steps;
        return readings_.size() <= plan_.total();
    }

    Plan plan_;
    std::uint64_t next_reading_ = 0;
    std::vector<Reading> readings_;
};

}  // namespace stopwatch
