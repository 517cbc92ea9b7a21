#pragma once

#include <vector>

#include "platform/jobs/output_folder.h"
#include "platform/report/comparison.h"

// --fidelity both: each run gets a twin on the C++ models, and all are simulated in one batch.

namespace vp {

/// The runs of `rtl`, and then those of `fast` under their twins' names. Throws InputError if the two are the same.
std::vector<ResolvedRun> with_twins(const Experiment& rtl, const Experiment& fast);

/// `outcomes` holds the twins too.
void add_comparisons(Report& report, const Experiment& fast, const RunOutcomes& outcomes, const OutputFolder& folder);

}  // namespace vp
