#pragma once

#include <vector>

#include "analysis/model/model.h"

namespace vp::cone {

/// The rows of the constraints a <= b and a <= 0 that every path obeys, without those that follow from a chain of
/// others. It lists no paths. Empty for a graph so large that trying every pair would take seconds.
std::vector<Vector> simple_constraints(const Model& model);

}  // namespace vp::cone
