#pragma once

#include <cstddef>
#include <vector>

#include "analysis/model/flow.h"
#include "analysis/model/model.h"

namespace vp::cone {

inline constexpr std::size_t kMaxGroups = 1024;

/// For each counter, whether a statement increments it.
std::vector<bool> incremented_counters(const Flow& flow, std::size_t counter_count);

/// A member of a group that no statement increments is silent, not zero. This adds the steps that count such members:
/// a total follows its parts, and parts share what is left of their total in any proportion.
void count_silent_members(Flow& flow, const std::vector<CounterGroup>& groups, std::size_t counter_count);

}  // namespace vp::cone
