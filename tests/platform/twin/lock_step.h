#pragma once

#include <string>

#include "platform/run/run_config.h"
#include "platform/run/run_result.h"

namespace vp::test {

struct LockStep {
  /// Empty if there is none. Otherwise the first, with what led up to it.
  std::string difference;
  /// Of the run on RTL.
  RunResult result;
  std::size_t traps = 0;
};

/// Runs `config` with RTL tiles and with fast ones, and compares every commit, store, trap, sleep, bus phase and EVU
/// packet of each core, with its cycle. `evu_codes` are put into the EVUs' slots unless they are 0, one to a byte.
LockStep run_in_lock_step(RunConfig config, std::uint32_t evu_codes = 0);

}  // namespace vp::test
