#pragma once

#include <optional>
#include <vector>

#include "analysis/check/geometry.h"

namespace vp::cone {

struct ExactFlows {
  /// If the totals lie outside the cone: a row that every path obeys and they break.
  std::optional<Vector> certificate;
  /// Otherwise, linearly independent paths whose flows give the totals.
  std::vector<UsedPath> paths;
};

/// Decides in integers whether the totals lie in the model's cone, by the simplex method with each column found as a
/// best path. `guesses` are tried first, and only save time.
ExactFlows find_exact_flows(const Model& model, const Vector& totals, const std::vector<UsedPath>& guesses);

}  // namespace vp::cone
