#pragma once

#include <cstdlib>
#include <filesystem>

namespace vp {

/// The folder `part` of $VP_CACHE_DIR, or else of ~/.cache/apmu-vp. Empty if there is no place for it.
inline std::filesystem::path cache_dir(const char* part) {
  for (const auto& [variable, below] :
       {std::pair("VP_CACHE_DIR", ""), {"XDG_CACHE_HOME", "apmu-vp"}, {"HOME", ".cache/apmu-vp"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below / part;
  }
  return {};
}

}  // namespace vp
