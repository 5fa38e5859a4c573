// A hundred message types, of which a case picks as many as it needs at run time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <nuclear>

// A type of message that holds a count.
struct CountType {
    using Callback = std::function<void(std::uint64_t)>;

    void (*emit)(NUClear::PowerPlant&, std::uint64_t count);
    // Installs a reactor that this type triggers. The callback must outlive the run.
    void (*subscribe)(NUClear::PowerPlant&, const Callback&);
};

// A thousand would take the compiler many minutes and gigabytes.
extern const std::array<CountType, 100> COUNT_TYPES;
