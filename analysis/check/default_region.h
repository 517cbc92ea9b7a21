#pragma once

#include <string>
#include <vector>

#include "analysis/check/finding.h"

namespace vp::cone {

/// Tests each constraint, Hotelling's ellipsoid and, if asked, windows. Together they refute a true model with a
/// probability of about `error` at most. Needs two samples. Adds to `notes` what had to be left out.
Findings test_by_default(const Series& series, double error, bool windows, std::vector<std::string>& notes);

}  // namespace vp::cone
