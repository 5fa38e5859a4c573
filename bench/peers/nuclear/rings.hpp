// The cases in which counts go round rings of reactors.
#pragma once

#include <deque>

#include "counts.hpp"
#include "module.hpp"
#include "throughput.hpp"

namespace rings {

// A deque, since the reactions point into it as it grows.
using Callbacks = std::deque<CountType::Callback>;

// A count goes round `stages` types, from `first` on, for as long as `wants_more` of its hops.
template <typename WantsMore>
void install(NUClear::PowerPlant& plant, Callbacks& callbacks, std::size_t first, std::size_t stages, WantsMore wants_more) {
    for (std::size_t stage = 0; stage < stages; ++stage) {
        const auto emit_next = COUNT_TYPES[first + (stage + 1) % stages].emit;
        callbacks.emplace_back([&plant, wants_more, emit_next](std::uint64_t hops) {
            if (wants_more(hops)) emit_next(plant, hops + 1);
        });
        COUNT_TYPES[first + stage].subscribe(plant, callbacks.back());
    }
    react<NUClear::dsl::word::Startup>(plant).then([&plant, first] { COUNT_TYPES[first].emit(plant, 0); });
}

// A ring of `stages`, among `types` in all that have a subscriber.
inline void chain(stopwatch::Plan plan, NUClear::PowerPlant& plant, std::size_t stages, std::size_t types) {
    stopwatch::Stopwatch stopwatch(plan);
    const CountType::Callback ignore = [](std::uint64_t) {};
    for (auto type = stages; type < types; ++type) COUNT_TYPES[type].subscribe(plant, ignore);
    Callbacks callbacks;
    install(plant, callbacks, 0, stages, [&](std::uint64_t hops) {
        if (stopwatch.wants_more(hops)) return true;
        plant.shutdown();
        return false;
    });
    plant.start();
    stopwatch.report();
}

inline void throughput(stopwatch::Plan plan, NUClear::PowerPlant& plant) {
    stopwatch::Throughput throughput(plan);
    Callbacks callbacks;
    for (std::size_t ring = 0; ring < throughput.RINGS; ++ring) {
        install(plant, callbacks, 2 * ring, 2, [&, ring](std::uint64_t hops) {
            if (throughput.wants_more(ring, hops)) return true;
            if (throughput.is_over()) plant.shutdown();
            return false;
        });
    }
    plant.start();
    throughput.report();
}

}  // namespace rings
