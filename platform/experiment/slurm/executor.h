#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/experiment/executor.h"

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

// How a task travels to a compute node, and its outcome back: as files in a folder that both can reach.

inline constexpr const char* kTaskOption = "--task";
/// Beside the tasks' files. An outcome appears there whole, under its task's name.
inline constexpr const char* kOutcomesFolder = "outcomes";

void write_task(const std::filesystem::path& file, const Task& task, const RunStore& store, double timeout_seconds);

/// What a job does: simulates the task in `file`, and leaves its outcome. Throws InputError and Interrupted.
void serve_task(const std::filesystem::path& file, const Simulator& simulator, const Terminal& terminal);

/// None if it cannot be read.
std::optional<JobOutcome> read_outcome(const std::filesystem::path& file);

}  // namespace vp::slurm
