#pragma once

#include <vector>

#include "platform/report/report.h"

// --fidelity both: each run gets a twin on the C++ models, and all are simulated in one batch.

namespace vp {

/// The name of a twin and of its folder. No run of a scenario has a dot in its name.
std::string twin_name(const std::string& run);

/// The runs of `rtl`, and then those of `fast` under their twins' names. Throws InputError if the two are the same.
std::vector<ResolvedRun> with_twins(const Experiment& rtl, const Experiment& fast);

/// `outcomes` holds the twins too.
void add_comparisons(Report& report, const Experiment& fast, const RunOutcomes& outcomes);

}  // namespace vp
