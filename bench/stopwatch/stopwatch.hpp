// The `stopwatch` crate (src/lib.rs, which documents it) for the C++ peers.
#pragma once

#include <chrono>
#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace stopwatch {

struct Plan {
    std::size_t warm_up;
    std::size_t samples;
    std::uint64_t steps;
};

struct Request {
    std::string case_name;
    std::string variant;
    Plan plan;

    static Request from_args(int argc, char** argv) {
        if (argc != 6) {
            throw std::invalid_argument("expected the arguments CASE VARIANT WARM_UP SAMPLES STEPS");
        }
        return {argv[1], argv[2], {std::stoul(argv[3]), std::stoul(argv[4]), std::stoull(argv[5])}};
    }

    std::invalid_argument unknown() const {
        return std::invalid_argument("no case " + case_name + " with variant " + variant);
    }
};

class Stopwatch {
public:
    explicit Stopwatch(Plan plan) : plan_(plan) { readings_.reserve(plan.warm_up + plan.samples + 1); }

    bool wants_more(std::uint64_t steps) { return steps < next_reading_ || read(steps); }

    void report() const {
        for (auto end = plan_.warm_up + 1; end < readings_.size(); ++end) {
            const std::chrono::duration<double, std::nano> time = readings_[end].time - readings_[end - 1].time;
            const auto steps = readings_[end].steps - readings_[end - 1].steps;
            std::cout << time.count() / static_cast<double>(steps) << '\n';
        }
    }

private:
    struct Reading {
        std::uint64_t steps;
        std::chrono::steady_clock::time_point time;
    };

    bool read(std::uint64_t steps) {
        readings_.push_back({steps, std::chrono::steady_clock::now()});
        next_reading_ = steps + plan_.steps;
        return readings_.size() <= plan_.warm_up + plan_.samples;
    }

    Plan plan_;
    std::uint64_t next_reading_ = 0;
    std::vector<Reading> readings_;
};

}  // namespace stopwatch
