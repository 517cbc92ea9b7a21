#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check/series.h"

namespace vp::cone {

/// A constraint that a test found broken beyond doubt.
struct Finding {
  HalfSpace constraint;
  std::string evidence;
  /// No value for the whole observation.
  std::optional<BlockRange> window{};
};
using Findings = std::vector<Finding>;

}  // namespace vp::cone
