#pragma once

#include <string_view>
#include <vector>

namespace vp::cone {

/// Empty, or a word such as "NA".
bool means_unmeasured(std::string_view cell);

/// Whether a row has neither digits nor a word for no value.
bool holds_units(const std::vector<std::string_view>& cells);

}  // namespace vp::cone
