#pragma once

#include <string>
#include <vector>

#include "platform/sim/run_config.h"

namespace vp::bench {

struct Program {
  std::string name;
  RunConfig config;
  /// Its instructions depend on timing, as they do where a hart spins or runs until another ends.
  bool depends_on_time = false;
  /// Written after the fast core, which no result of this program has changed. Clear this if one ever does.
  bool held_out = false;
};

std::vector<Program> accuracy_programs();

}  // namespace vp::bench
