// The benchmark's cases, written for rclcpp's intra-process delivery.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <rclcpp/experimental/executors/events_executor/events_executor.hpp>
#include <rclcpp/rclcpp.hpp>
#include <std_msgs/msg/u_int64.hpp>

#include "stopwatch.hpp"

using Count = std_msgs::msg::UInt64;
using stopwatch::Stopwatch;

constexpr int STAGES = 8;

// Every service and publisher that a node has by default is one more thing for the executor to poll.
rclcpp::NodeOptions lean_options() {
    return rclcpp::NodeOptions()
        .use_intra_process_comms(true)
        .enable_rosout(false)
        .start_parameter_services(false)
        .start_parameter_event_publisher(false)
        .append_parameter_override("start_type_description_service", false);
}

// The whole ring is one node, and one unique_ptr goes round it: the message is never copied or allocated.
class Ring : public rclcpp::Node {
public:
    Ring(Stopwatch& stopwatch, rclcpp::Executor& executor) : Node("ring", lean_options()) {
        const rclcpp::QoS qos(1);
        rclcpp::PublisherOptions publisher_options;
        publisher_options.use_default_callbacks = false;
        rclcpp::SubscriptionOptions subscription_options;
        subscription_options.use_default_callbacks = false;

        for (int stage = 0; stage < STAGES; ++stage) {
            publishers_.push_back(create_publisher<Count>(topic(stage + 1), qos, publisher_options));
            auto relay = [&stopwatch, &executor, stage, next = publishers_.back().get()](Count::UniquePtr count) {
                if (stage == 0 && !stopwatch.wants_more(count->data)) {
                    executor.cancel();
                    return;
                }
                ++count->data;
                next->publish(std::move(count));
            };
            subscriptions_.push_back(create_subscription<Count>(topic(stage), qos, relay, subscription_options));
        }
    }

    void start() { publishers_.back()->publish(std::make_unique<Count>()); }

private:
    static std::string topic(int stage) { return "count_" + std::to_string(stage % STAGES); }

    std::vector<rclcpp::Publisher<Count>::SharedPtr> publishers_;
    std::vector<rclcpp::Subscription<Count>::SharedPtr> subscriptions_;
};

std::unique_ptr<rclcpp::Executor> make_executor(const stopwatch::Request& request) {
    using namespace rclcpp::executors;
    if (request.variant == "events") return std::make_unique<rclcpp::experimental::executors::EventsExecutor>();
    if (request.variant == "single_threaded") return std::make_unique<SingleThreadedExecutor>();
    if (request.variant == "static") return std::make_unique<StaticSingleThreadedExecutor>();
    if (request.variant == "multi_threaded") return std::make_unique<MultiThreadedExecutor>(rclcpp::ExecutorOptions(), 2);
    throw request.unknown();
}

int main(int argc, char** argv) {
    const auto request = stopwatch::Request::from_args(argc, argv);
    if (request.case_name != "chain") throw request.unknown();
    Stopwatch stopwatch(request.plan);

    rclcpp::init(1, argv);
    const auto executor = make_executor(request);
    const auto ring = std::make_shared<Ring>(stopwatch, *executor);
    executor->add_node(ring);
    ring->start();
    executor->spin();
    rclcpp::shutdown();

    stopwatch.report();
}
