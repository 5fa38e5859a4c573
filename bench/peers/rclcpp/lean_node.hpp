// A node with nothing but what a case puts in it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <rclcpp/rclcpp.hpp>

enum class Delivery { INTRA_PROCESS, MIDDLEWARE };

// Every default service, publisher and QoS event is one more thing for an executor to poll, so it
// has none. It keeps what it creates alive.
class LeanNode {
public:
    LeanNode(const std::string& name, Delivery delivery)
        : node_(std::make_shared<rclcpp::Node>(
              name,
              rclcpp::NodeOptions()
                  .use_intra_process_comms(delivery == Delivery::INTRA_PROCESS)
                  .enable_rosout(false)
                  .start_parameter_services(false)
                  .start_parameter_event_publisher(false)
                  .append_parameter_override("start_type_description_service", false))) {}

    template <typename Message>
    rclcpp::Publisher<Message>* advertise(const std::string& topic, std::size_t depth) {
        rclcpp::PublisherOptions options;
        options.use_default_callbacks = false;
        return keep(node_->create_publisher<Message>(topic, depth, options));
    }

    // `Pointer` is the message's UniquePtr, to own it, or its ConstSharedPtr, to share it.
    template <typename Pointer>
    void subscribe(const std::string& topic, std::size_t depth, std::function<void(Pointer)> callback) {
        using Message = std::remove_const_t<typename Pointer::element_type>;
        rclcpp::SubscriptionOptions options;
        options.use_default_callbacks = false;
        options.callback_group = group_;
        keep(node_->create_subscription<Message>(topic, depth, std::move(callback), options));
    }

    void every(std::chrono::microseconds period, std::function<void()> callback) {
        keep(node_->create_wall_timer(period, std::move(callback)));
    }

    // Lets the subscriptions made from now on run in parallel with the earlier ones.
    void start_group() {
        group_ = node_->create_callback_group(rclcpp::CallbackGroupType::MutuallyExclusive);
        keep(group_);
    }

    void add_to(rclcpp::Executor& executor) { executor.add_node(node_); }

private:
    template <typename Entity>
    Entity* keep(const std::shared_ptr<Entity>& entity) {
        entities_.push_back(entity);
        return entity.get();
    }

    rclcpp::Node::SharedPtr node_;
    rclcpp::CallbackGroup::SharedPtr group_;
    std::vector<std::shared_ptr<void>> entities_;
};

// rclcpp's global context, for as long as this lives.
struct Session {
    Session() { rclcpp::init(0, nullptr, rclcpp::InitOptions(), rclcpp::SignalHandlerOptions::None); }
    Session(const Session&) = delete;
    ~Session() { rclcpp::shutdown(); }
};
