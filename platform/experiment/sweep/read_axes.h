#pragma once

#include <vector>

#include "platform/experiment/sweep/sweep.h"
#include "platform/scenario/settings_file.h"

namespace vp::sweep {

/// The tables of [[axis]]. Throws InputError.
std::vector<Axis> read_axes(const SettingsFile& file, const toml::table& root);

/// What a value is called in tables and selections.
std::string label_of(const toml::node& value);

}  // namespace vp::sweep
