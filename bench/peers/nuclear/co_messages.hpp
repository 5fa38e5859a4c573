// A trigger with three co-messages.
#pragma once

#include "module.hpp"
#include "stopwatch.hpp"

namespace co_messages {

template <char Name>
struct Value {
    std::uint64_t round;
};
using A = Value<'a'>;
using B = Value<'b'>;
using C = Value<'c'>;
using Go = Value<'g'>;
using Done = Value<'d'>;

inline void run(stopwatch::Plan plan, NUClear::PowerPlant& plant) {
    using NUClear::dsl::word::Startup;
    using NUClear::dsl::word::Trigger;
    using NUClear::dsl::word::With;
    stopwatch::Stopwatch stopwatch(plan);

    react<Startup>(plant).then([&plant] { emit(plant, Done{0}); });
    react<Trigger<Done>>(plant).then([&plant](const Done& done) {
        const auto round = done.round + 1;
        emit(plant, A{round});
        emit(plant, B{round});
        emit(plant, C{round});
        emit(plant, Go{round});
    });
    react<Trigger<Go>, With<A>, With<B>, With<C>>(plant).then([&](const Go& go, const A& a, const B& b, const C& c) {
        // Stopping early, on a value of another round, fails the run for want of samples.
        const bool are_fresh = a.round == go.round && b.round == go.round && c.round == go.round;
        if (are_fresh && stopwatch.wants_more(go.round)) {
            emit(plant, Done{go.round});
        } else {
            plant.shutdown();
        }
    });
    plant.start();
    stopwatch.report();
}

}  // namespace co_messages
