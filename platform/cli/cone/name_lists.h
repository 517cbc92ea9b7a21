#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/text.h"

namespace vp::cone {

/// The names in the values of a repeated option, each of which may be a list with commas.
inline std::vector<std::string> names_in(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) names.emplace_back(trim(name));
  }
  return names;
}

}  // namespace vp::cone
