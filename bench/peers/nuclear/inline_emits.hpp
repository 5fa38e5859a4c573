// An emit that runs its subscriber before it returns.
#pragma once

#include "module.hpp"
#include "stopwatch.hpp"

inline void inline_emits(stopwatch::Plan plan, NUClear::PowerPlant& plant) {
    namespace word = NUClear::dsl::word;
    struct Count {
        std::uint64_t value;
    };
    stopwatch::Stopwatch stopwatch(plan);
    std::uint64_t received = 0;

    react<word::Trigger<Count>>(plant).then([&received](const Count& count) { received = count.value; });
    react<word::Startup>(plant).then([&] {
        // Stopping early, if an emit returns before its delivery, fails the run for want of samples.
        for (std::uint64_t sent = 0; received == sent && stopwatch.wants_more(received);) {
            emit<Count, word::emit::Inline>(plant, {++sent});
        }
        plant.shutdown();
    });
    plant.start();
    stopwatch.report();
}
