// The stopwatch of the throughput cases, for the C++ peers.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "stopwatch.hpp"

namespace stopwatch {

// Each ring notes the clock every STEPS hops. Of all rings' notes, every eighth ends a sample.
class Throughput {
public:
    static constexpr std::size_t RINGS = 8;

    explicit Throughput(Plan plan) : plan_(plan) {
        for (auto& ring : rings_) ring.notes.reserve(plan.total() + 1);
    }

    // Notes that a ring has made `hops` hops. Different rings may call from different threads.
    bool wants_more(std::size_t ring, std::uint64_t hops) {
        auto& notes = rings_[ring].notes;
        if (hops < notes.size() * plan_.steps) return true;
        notes.push_back(now_ns());
        if (notes.size() <= plan_.total()) return true;
        ++stopped_;
        return false;
    }

    bool is_over() const { return stopped_ == RINGS; }

    void report() const {
        std::vector<std::uint64_t> notes;
        for (const auto& ring : rings_) notes.insert(notes.end(), ring.notes.begin(), ring.notes.end());
        std::sort(notes.begin(), notes.end());
        for (auto end = (plan_.warm_up + 2) * RINGS - 1; end < notes.size(); end += RINGS) {
            const auto ns = notes[end] - notes[end - RINGS];
            std::cout << static_cast<double>(ns) / static_cast<double>(RINGS * plan_.steps) << '\n';
        }
    }

private:
    struct alignas(64) Ring {
        std::vector<std::uint64_t> notes;
    };

    Plan plan_;
    std::array<Ring, RINGS> rings_;
    std::atomic<std::size_t> stopped_{0};
};

}  // namespace stopwatch
