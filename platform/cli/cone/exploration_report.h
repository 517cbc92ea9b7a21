#pragma once

#include <string>
#include <vector>

#include "analysis/explore/explore.h"

// `sources` names each observation.

namespace vp::cone {

std::string exploration_text(const Family& family, const std::vector<std::string>& sources, const Exploration& found);
std::string exploration_json(const Family& family, const std::vector<std::string>& sources, const Exploration& found);

}  // namespace vp::cone
