#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check/options.h"
#include "common/command_line.h"

namespace vp::cone {

/// DATA..., --map, --by, and the options of the test, as they were typed.
struct DataOptions {
  std::vector<std::string> data;
  std::vector<std::string> map;
  std::optional<std::string> by;
  bool exact = false;
  bool no_windows = false;
  std::optional<std::string> level;
  std::optional<std::string> region;
  std::optional<std::string> in_flight;
  std::optional<std::string> tolerance;

  void declare(CommandLine& line);

  /// Leaves `observations` and `flows` to the caller. Throws InputError.
  CheckOptions check_options() const;
};

}  // namespace vp::cone
