#pragma once

#include <cstdlib>
#include <numeric>
#include <vector>

namespace vp::test {

/// The first `count` seeds, or those of VP_SEEDS=FIRST:END for a longer search.
inline std::vector<unsigned> seeds(unsigned count) {
  unsigned first = 0;
  if (const char* range = std::getenv("VP_SEEDS")) {
    char* rest = nullptr;
    first = std::strtoul(range, &rest, 10);
    count = *rest == ':' ? std::strtoul(rest + 1, nullptr, 10) - first : 1;
  }
  std::vector<unsigned> chosen(count);
  std::iota(chosen.begin(), chosen.end(), first);
  return chosen;
}

}  // namespace vp::test
