#pragma once

#include "common/scratch_folder.h"
#include "platform/scenario/fidelity.h"
#include "platform/sim/run.h"
#include "tests/support/kernel.h"

namespace vp::bench {

inline RunConfig at_fidelity(RunConfig config, Fidelity fidelity) {
  set_every_block(config, fidelity);
  return config;
}

/// Simulates in this process, and drops the run's files.
inline RunResult simulate_here(const PreparedRun& run, const RunListener& listener = {}) {
  const test::FreshKernel kernel;
  const ScratchFolder folder;
  return simulate(run, folder.path(), listener);
}

}  // namespace vp::bench
