#pragma once

#include <cstdint>

namespace vp::cone {

/// Prints how often the default test refutes true models and finds violations. Gives whether all targets are met.
bool measure_levels(std::uint64_t seed);
/// Prints its false refutations at other lengths and under harder noise, which have no target.
void print_other_levels(std::uint64_t seed);

}  // namespace vp::cone
