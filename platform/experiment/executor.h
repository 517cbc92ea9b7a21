#pragma once

#include <cstddef>
#include <filesystem>

#include "platform/experiment/progress.h"
#include "platform/experiment/run_store.h"

namespace vp {

/// Settles each task, and puts the results into the store as they come. Throws Interrupted.
using Executor = std::function<void(const std::vector<Task*>&, Progress&)>;

struct LocalOptions {
  std::size_t jobs = 1;
  /// 0 for no limit.
  double timeout_seconds = 0;
  /// An existing folder for the files of tasks that keep none.
  std::filesystem::path scratch{};
};

/// Simulates each task in a child process, in the given order. The references must outlive it.
Executor local_executor(const Simulator& simulator, const RunStore& store, LocalOptions options,
                        const StopSignals& signals);

}  // namespace vp
