#pragma once

#include <string>
#include <vector>

#include "analysis/check/finding.h"

namespace vp::cone {

// Together, these tests refute a true model with a probability of about `error` at most. They note what they had to
// leave out.

/// Tests each constraint and Hotelling's ellipsoid on the whole series, which needs two blocks.
Findings test_by_default(const Series& series, double error, Remarks& remarks);
/// Tests windows of the constraints that are not among the findings yet.
void add_phases(const Series& series, double error, Findings& findings, Remarks& remarks);

/// What the test of a constraint's mean gets of that constraint's error.
double mean_test_share(std::size_t blocks);
/// What it gets of the series' error.
double mean_test_error(const Series& series, double error);

}  // namespace vp::cone
