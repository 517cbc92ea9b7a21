#pragma once

#include <optional>
#include <ostream>
#include <string>

#include "platform/cli/command.h"
#include "platform/experiment/sweep/slurm_executor.h"
#include "platform/experiment/sweep/sweep_points.h"

namespace vp {

struct SweepOptions {
  std::string sweep;
  sweep::Changes changes;
  std::optional<std::string> out;
  std::optional<std::string> cache;
  std::optional<std::size_t> jobs;
  std::optional<double> timeout_seconds;
  /// None for the local executor.
  std::optional<sweep::SlurmOptions> slurm;
  bool dry_run = false;
  bool no_cache = false;
  bool quiet = false;
};

/// Empty if the arguments ask for --help, which it prints. Throws InputError.
std::optional<SweepOptions> parse_sweep_options(const Arguments& arguments, std::ostream& out);

}  // namespace vp
