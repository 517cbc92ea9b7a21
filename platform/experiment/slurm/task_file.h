#pragma once

#include <filesystem>
#include <optional>

#include "platform/experiment/progress.h"
#include "platform/experiment/run_store.h"

// How a task travels to a compute node, and its outcome back: as files in a folder that both can reach.

namespace vp::slurm {

inline constexpr const char* kTaskOption = "--task";
/// Beside the tasks' files. An outcome appears there whole, under its task's name.
inline constexpr const char* kOutcomesFolder = "outcomes";

void write_task(const std::filesystem::path& file, const Task& task, const RunStore& store, double timeout_seconds);

/// What a job does: simulates the task in `file`, and leaves its outcome. Throws InputError and Interrupted.
void serve_task(const std::filesystem::path& file, const Simulator& simulator, const Terminal& terminal);

/// None if it cannot be read.
std::optional<JobOutcome> read_outcome(const std::filesystem::path& file);

}  // namespace vp::slurm
