#include "analysis/check/finding.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp::cone {

bool has_finding(const Findings& findings, const HalfSpace& constraint) {
  return std::ranges::any_of(findings, [&](const Finding& found) { return found.constraint.row == constraint.row; });
}

TooLarge::TooLarge(std::size_t counters)
    : std::runtime_error(fmt::format("the quick solvers cannot decide this, and the general one is limited to {} "
                                     "counters, not {}: use the default test, or fewer counters",
                                     kMostSimplexCounters, counters)) {}

}  // namespace vp::cone
