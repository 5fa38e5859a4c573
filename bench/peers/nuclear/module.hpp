// The reactor that every case is made of.
#pragma once

#include <memory>
#include <nuclear>
#include <utility>

extern const bool KEEPS_STATISTICS;

// NUClear gathers statistics for every task, and has no setting against it. This word clears the
// flag by which it keeps its own statistics messages from causing more statistics.
struct Statistics {
    template <typename DSL>
    static void bind(const std::shared_ptr<NUClear::threading::Reaction>& reaction) {
        reaction->emit_stats = KEEPS_STATISTICS;
    }
};

struct Module : NUClear::Reactor {
    explicit Module(std::unique_ptr<NUClear::Environment> environment) : Reactor(std::move(environment)) {}
};

// Installs a reactor, and begins its one reaction. None needs Sync, so none pays for it.
// NUClear copies a callback for each task: it should capture only a pointer or two.
template <typename... Words, typename... Arguments>
auto react(NUClear::PowerPlant& plant, Arguments&&... arguments) {
    return plant.install<Module>().on<Words..., Statistics>(std::forward<Arguments>(arguments)...);
}

// One allocation, where the usual make_unique takes a second for the shared_ptr's counts.
template <typename Message, template <typename> class Scope = NUClear::dsl::word::emit::Local>
void emit(NUClear::PowerPlant& plant, Message message) {
    plant.emit_shared<Scope>(std::make_shared<Message>(std::move(message)));
}
