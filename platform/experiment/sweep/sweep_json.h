#pragma once

#include <filesystem>
#include <optional>

#include "platform/experiment/sweep/sweep_table.h"

namespace vp::sweep {

/// Streams results.json, which has a scenario's `runs` and `faults`, and the table under `sweep`.
/// Throws std::system_error.
void write_results(const std::filesystem::path& file, const SweepRunner& runner, const SweepTable& table);

/// None unless the file holds a sweep's results. Throws InputError if those are damaged.
std::optional<SweepTable> read_results(const std::filesystem::path& file);

}  // namespace vp::sweep
