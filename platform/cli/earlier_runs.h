#pragma once

#include <optional>
#include <string>

#include "platform/jobs/output_folder.h"
#include "platform/sim/run.h"

// A run's folder remembers its last result and what went into it, so that the next invocation can reuse or compare it.

namespace vp {

struct EarlierRun {
  std::string digest;
  std::string fidelity;
  RunResult result;
};

/// None if there was no such run, or this version cannot read it.
std::optional<EarlierRun> read_earlier_run(const OutputFolder& folder, const std::string& run);
void remember_run(const OutputFolder& folder, const std::string& run, const EarlierRun& memory);

}  // namespace vp
