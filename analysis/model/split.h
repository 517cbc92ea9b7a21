#pragma once

#include <vector>

#include "analysis/model/flow.h"
#include "analysis/model/model.h"

namespace vp::cone {

// Both throw InputError for a graph beyond kMaxGraphEdges.

/// The paths of the flow with these features on. Throws InputError if one comes to a switch that has no arm for it.
PathGraph split_flow(const Flow& flow, const std::vector<bool>& features);

/// For each of the flow's arms: false if no path takes it, whatever the features.
std::vector<bool> arms_taken(const Flow& flow);

}  // namespace vp::cone
