#pragma once

#include <filesystem>
#include <vector>

namespace vp::cone {

/// The traces that a path stands for, each one observation: a file itself, the counters.csv of a run's folder, or that
/// of each run that a folder's results.json names. Throws InputError for a folder that has none.
std::vector<std::filesystem::path> find_traces(const std::filesystem::path& path);

}  // namespace vp::cone
