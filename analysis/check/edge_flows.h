#pragma once

#include <optional>
#include <vector>

#include "analysis/model/model.h"

namespace vp::cone {

struct EdgeFlows {
  bool give_totals = false;
  /// Otherwise, the normal of a plane between the totals and the cone, rounded to doubles.
  std::vector<double> normal;
};

/// Decides whether the totals lie in the model's cone, with a flow on each edge of its graph, by GLPK's simplex method
/// in rationals. That program is sparse, so many counters cost little. No value if the graph has too many edges, or a
/// total is too large for GLPK to read exactly.
std::optional<EdgeFlows> find_edge_flows(const Model& model, const Vector& totals);

}  // namespace vp::cone
