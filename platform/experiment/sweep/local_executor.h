#pragma once

#include <filesystem>

#include "platform/experiment/sweep/run_cache.h"
#include "platform/experiment/sweep/task.h"

namespace vp::sweep {

struct LocalOptions {
  std::size_t jobs = 1;
  /// 0 for no limit.
  double timeout_seconds = 0;
  /// An existing folder for the files of runs, which are not kept.
  std::filesystem::path scratch;
};

/// Simulates each task in a child process. The references must outlive it.
Executor local_executor(const Engine& engine, const RunCache& cache, LocalOptions options, const StopSignals& signals);

}  // namespace vp::sweep
