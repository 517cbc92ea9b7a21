#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vp {

/// The files of the scenarios that ship with vp, sorted by name.
std::vector<std::filesystem::path> built_in_scenarios();

/// The file that --scenario means by a path, or by a built-in name in any letter case. Throws InputError.
std::filesystem::path find_scenario(const std::string& name_or_path);

/// The same for sweeps.
std::vector<std::filesystem::path> built_in_sweeps();
std::filesystem::path find_sweep(const std::string& name_or_path);

}  // namespace vp
