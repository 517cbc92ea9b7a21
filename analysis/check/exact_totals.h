#pragma once

#include <vector>

#include "analysis/check/finding.h"
#include "analysis/check/geometry.h"

namespace vp::cone {

/// Tests the integer totals with no noise, and no slack but the series' allowances. Throws TooLarge.
Findings test_exact_totals(const Series& series);

/// Flows that give exactly the totals of a joint series if there are any and its counters are few, or the nearest.
std::vector<UsedPath> flows_of_exact_totals(const Series& series);

}  // namespace vp::cone
