#pragma once

#include <cstddef>
#include <optional>
#include <ostream>
#include <string>

#include "platform/cli/command.h"
#include "platform/scenario/experiment.h"

namespace vp {

struct RunOptions {
  /// Exactly one of these two is set.
  std::optional<std::string> scenario;
  std::optional<std::string> program;
  unsigned harts = 1;
  Overrides overrides;
  DebugConfig debug;
  std::optional<std::string> out;
  std::size_t jobs = 1;
  /// `overrides` then ask for the RTL, which is the reference.
  bool both_fidelities = false;
  bool quiet = false;
  bool no_cache = false;
};

/// Applies --fidelity. True for "both", where `overrides` ask for the RTL. Throws InputError.
bool parse_fidelity_option(const std::string& text, Overrides& overrides);

/// Empty if the arguments ask for --help or --version, which it prints. Throws InputError.
std::optional<RunOptions> parse_run_options(const Arguments& arguments, std::ostream& out);

}  // namespace vp
