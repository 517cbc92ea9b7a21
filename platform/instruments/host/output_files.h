#pragma once

#include <string>
#include <vector>

#include "platform/sim/run_result.h"

namespace vp {

inline constexpr const char* kOutputFiles = "output_files";

/// The names of what a run's guests wrote into its folder.
inline std::vector<std::string> output_files_of(const RunResult& result) {
  return result.stats.get<std::vector<std::string>>(kOutputFiles);
}

}  // namespace vp
