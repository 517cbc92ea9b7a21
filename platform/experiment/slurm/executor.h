#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/experiment/run_store.h"

namespace vp::slurm {

struct Options {
  std::string job_name{};
  /// As sbatch takes them.
  std::vector<std::string> sbatch{};
  /// How many may run at once, and be in one array, if fewer than the cluster allows.
  std::optional<std::size_t> jobs{};
  std::optional<std::size_t> array_size{};
  /// How often a task is submitted again after its job was lost or crashed.
  std::size_t retries = 2;
  double timeout_seconds = 0;
  /// This program, and an existing folder, by paths that the compute nodes share.
  std::filesystem::path program{};
  std::filesystem::path folder{};
};

/// Submits the tasks as job arrays, and cancels what is left of them if it ends early. The references must outlive it.
/// It throws InputError if Slurm is not there, refuses the jobs, or will never start them.
Executor executor(const RunStore& store, Options options, const StopSignals& signals);

}  // namespace vp::slurm
