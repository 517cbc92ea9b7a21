#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/report/study.h"

namespace vp::cone {

/// The list "broken", of one model or of all. It refers to models and observations by their indices.
std::string broken_json(const Study& study, std::optional<std::size_t> model = {});

}  // namespace vp::cone
