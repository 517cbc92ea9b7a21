#pragma once

#include <string>
#include <vector>

#include "common/table.h"
#include "platform/report/report.h"

// What --fidelity both adds to a report.

namespace vp {

/// The name of a twin and of its folder. No run of a scenario has a dot in its name.
inline std::string twin_name(const std::string& run) { return run + ".fast"; }

/// For each run that has a result in both. `rtl` is the reference.
std::vector<Comparison> compare_fidelities(const Report& rtl, const Report& fast);

/// The main figures and those that differ most, and then each run's worst error and speed-up.
std::vector<Table> comparison_tables(const Report& report);

}  // namespace vp
