// The benchmark's cases, written for C++ NUClear.
//
// No reaction asks for Sync: only one message is ever in flight, so none needs to pay for it.
#include <memory>
#include <nuclear>
#include <utility>

#include "stopwatch.hpp"

using stopwatch::Stopwatch;

constexpr int STAGES = 8;

template <int Stage>
struct Count {
    explicit Count(std::uint64_t steps) : steps(steps) {}
    std::uint64_t steps;
};

#ifdef NO_STATISTICS
// NUClear gathers statistics for every task and has no setting against it. This is the internal
// trait by which it keeps its own statistics messages from causing more statistics.
template <int Stage>
struct NUClear::dsl::operation::EmitStats<Count<Stage>> : std::false_type {};
#endif

// The first stage of the ring, which starts it, times it and ends it.
struct Head : NUClear::Reactor {
    Head(std::unique_ptr<NUClear::Environment> environment, Stopwatch& stopwatch)
        : Reactor(std::move(environment)) {
        on<Startup>().then([this] { emit(std::make_unique<Count<0>>(0)); });
        on<Trigger<Count<0>>>().then([this, &stopwatch](const Count<0>& count) {
            if (stopwatch.wants_more(count.steps)) {
                emit(std::make_unique<Count<1>>(count.steps + 1));
            } else {
                powerplant.shutdown();
            }
        });
    }
};

template <int Stage>
struct Relay : NUClear::Reactor {
    explicit Relay(std::unique_ptr<NUClear::Environment> environment) : Reactor(std::move(environment)) {
        on<Trigger<Count<Stage>>>().then([this](const Count<Stage>& count) {
            emit(std::make_unique<Count<(Stage + 1) % STAGES>>(count.steps + 1));
        });
    }
};

template <int... Index>
void install_relays(NUClear::PowerPlant& plant, std::integer_sequence<int, Index...>) {
    (plant.install<Relay<Index + 1>>(), ...);
}

struct InlineEmitter : NUClear::Reactor {
    InlineEmitter(std::unique_ptr<NUClear::Environment> environment, Stopwatch& stopwatch, const std::uint64_t& received)
        : Reactor(std::move(environment)) {
        on<Startup>().then([this, &stopwatch, &received] {
            // Stopping early, if an emit returns before its delivery, fails the run for want of samples.
            for (std::uint64_t sent = 0; received == sent && stopwatch.wants_more(received);) {
                emit<Scope::INLINE>(std::make_unique<Count<0>>(++sent));
            }
            powerplant.shutdown();
        });
    }
};

struct InlineReceiver : NUClear::Reactor {
    InlineReceiver(std::unique_ptr<NUClear::Environment> environment, std::uint64_t& received)
        : Reactor(std::move(environment)) {
        on<Trigger<Count<0>>>().then([&received](const Count<0>& count) { received = count.steps; });
    }
};

int workers(const stopwatch::Request& request) {
    if (request.variant == "one_worker") return 1;
    if (request.variant == "two_workers") return 2;
    throw request.unknown();
}

int main(int argc, char** argv) {
    const auto request = stopwatch::Request::from_args(argc, argv);
    Stopwatch stopwatch(request.plan);
    std::uint64_t received = 0;

    NUClear::Configuration configuration;
    configuration.default_pool_concurrency = workers(request);
    NUClear::PowerPlant plant(configuration);

    if (request.case_name == "chain") {
        plant.install<Head>(stopwatch);
        install_relays(plant, std::make_integer_sequence<int, STAGES - 1>());
    } else if (request.case_name == "inline") {
        plant.install<InlineEmitter>(stopwatch, received);
        plant.install<InlineReceiver>(received);
    } else {
        throw request.unknown();
    }

    plant.start();
    stopwatch.report();
}
