#pragma once

#include "common/scratch_folder.h"
#include "platform/run/run.h"
#include "tests/support/kernel.h"

namespace vp::bench {

template <typename Config>
Config at_fidelity(Config config, Fidelity fidelity) {
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = fidelity;
  config.soc.llc.fidelity = fidelity;
  if constexpr (requires { config.soc.apmu.fidelity; }) config.soc.apmu.fidelity = fidelity;
  return config;
}

/// Simulates in this process, and drops the run's files.
inline RunResult simulate_here(const PreparedRun& run, const RunListener& listener = {}) {
  const test::FreshKernel kernel;
  const ScratchFolder folder;
  return simulate(run, folder.path(), listener);
}

}  // namespace vp::bench
