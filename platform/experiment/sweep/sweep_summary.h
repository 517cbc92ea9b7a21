#pragma once

#include <string>

#include "platform/experiment/sweep/sweep_table.h"

namespace vp::sweep {

/// For standard output. It has the columns that matter most, and those in `named`.
std::string summary(const SweepTable& table, const std::vector<NamedColumn>& named);
/// For standard error: the first warnings, runs that did not finish, and failed expectations.
std::string problems(const SweepTable& table);

/// For --dry-run: each trial, and whether the cache has it.
std::string listing(const SweepRunner& runner);
/// How many points and runs there are, and how many of those are still to be simulated.
std::string work_ahead(const SweepRunner& runner);

}  // namespace vp::sweep
