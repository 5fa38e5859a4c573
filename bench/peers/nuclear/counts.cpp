#include "counts.hpp"

#include "module.hpp"

namespace {

template <std::size_t Index>
struct Count {
    std::uint64_t value;
};

template <typename Message>
void emit_count(NUClear::PowerPlant& plant, std::uint64_t count) {
    emit(plant, Message{count});
}

template <typename Message>
void subscribe(NUClear::PowerPlant& plant, const CountType::Callback& callback) {
    react<NUClear::dsl::word::Trigger<Message>>(plant).then([&callback](const Message& count) { callback(count.value); });
}

template <std::size_t... Index>
constexpr std::array<CountType, sizeof...(Index)> count_types(std::index_sequence<Index...>) {
    return {CountType{emit_count<Count<Index>>, subscribe<Count<Index>>}...};
}

}  // namespace

const decltype(COUNT_TYPES) COUNT_TYPES = count_types(std::make_index_sequence<COUNT_TYPES.size()>());
