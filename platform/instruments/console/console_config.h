#pragma once

#include <string>
#include <vector>

#include "platform/sim/run_config.h"

namespace vp {

struct ConsoleConfig {
  /// Each is "CYCLE:TEXT".
  std::vector<std::string> input;
};

/// The UART receives something in this run, from --console or from the scenario.
inline bool has_console_input(const RunConfig& config) {
  return config.debug.console || !config.part<ConsoleConfig>().input.empty();
}

}  // namespace vp
