#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vp {

/// The candidate that `word` most likely stands for, as a misspelling or as a part of it; empty if none is near.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

/// A hint that names the nearest candidate; empty if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

/// The names with commas between them. A long list is cut short.
std::string name_list(const std::vector<std::string>& names);

}  // namespace vp
