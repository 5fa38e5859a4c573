// The benchmark's cases, written for rclcpp's intra-process delivery.
#include "co_messages.hpp"
#include "executors.hpp"
#include "paced_cases.hpp"
#include "rings.hpp"

constexpr std::size_t STAGES = 8;

void measure(const stopwatch::Request& request) {
    const auto& [name, variant, plan] = request;
    const Session session;
    if (name == "throughput_2" && variant == "two_events") {
        EventsExecutor first, second;
        return rings::throughput(plan, {&first, &second});
    }

    const auto executor = make_executor(request);
    const std::size_t threads = variant == "multi_threaded" ? 2 : 1;
    if (name == "chain") return rings::chain(plan, *executor, STAGES, STAGES);
    if (const auto n = request.parameter("types_"); n >= STAGES) return rings::chain(plan, *executor, STAGES, *n);
    if (const auto n = request.parameter("types_ring_"); n > 0) return rings::chain(plan, *executor, *n, *n);
    if (request.parameter("throughput_") == threads) return rings::throughput(plan, {executor.get()});
    if (name == "co_messages") return co_messages(plan, *executor);
    if (name == "timer_to_callback") return paced::fan_out(plan, *executor, 1);
    if (const auto n = request.parameter("fan_out_"); n > 0) return paced::fan_out(plan, *executor, *n);
    if (const auto n = request.parameter("payload_")) return paced::payload(plan, *executor, *n);
    if (name == "cross_thread") return paced::cross_thread(plan, *executor, paced::Worker::SLEEPS);
    if (name == "cross_thread_spin") return paced::cross_thread(plan, *executor, paced::Worker::SPINS);
    if (name == "period_error") return paced::period_error(plan, *executor);
    throw request.unknown();
}

int main(int argc, char** argv) { return stopwatch::run(argc, argv, measure); }
