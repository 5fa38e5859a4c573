// The benchmark's cases, written for C++ NUClear.
#include "co_messages.hpp"
#include "inline_emits.hpp"
#include "paced_cases.hpp"
#include "rings.hpp"

constexpr std::size_t STAGES = 8;

int workers(const stopwatch::Request& request) {
    if (request.variant == "one_worker") return 1;
    if (request.variant == "two_workers") return 2;
    throw request.unknown();
}

void measure(const stopwatch::Request& request) {
    const auto& name = request.case_name;
    const auto plan = request.plan;
    NUClear::Configuration configuration;
    configuration.default_pool_concurrency = workers(request);
    NUClear::PowerPlant plant(configuration);

    const auto types = COUNT_TYPES.size();
    if (name == "chain") return rings::chain(plan, plant, STAGES, STAGES);
    if (const auto n = request.parameter("types_"); n >= STAGES && n <= types) return rings::chain(plan, plant, STAGES, *n);
    if (const auto n = request.parameter("types_ring_"); n > 0 && n <= types) return rings::chain(plan, plant, *n, *n);
    if (name == "throughput_" + std::to_string(workers(request))) return rings::throughput(plan, plant);
    if (name == "inline") return inline_emits(plan, plant);
    if (name == "co_messages") return co_messages::run(plan, plant);
    if (name == "timer_to_callback") return paced::from_timer(plan, plant, 1, 0);
    if (const auto n = request.parameter("fan_out_"); n > 0) return paced::from_timer(plan, plant, *n, 0);
    if (const auto n = request.parameter("payload_")) return paced::from_timer(plan, plant, 1, *n);
    if (name == "cross_thread") return paced::cross_thread(plan, plant);
    if (name == "period_error") return paced::period_error(plan, plant);
    throw request.unknown();
}

int main(int argc, char** argv) { return stopwatch::run(argc, argv, measure); }
