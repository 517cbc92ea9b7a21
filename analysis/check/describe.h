#pragma once

#include <string>
#include <vector>

#include "analysis/check/finding.h"
#include "analysis/check/geometry.h"
#include "analysis/check/verdict.h"

// Turns what the tests found into the parts of a verdict.

namespace vp::cone {

std::string constraint_text(const Model& model, const HalfSpace& constraint);

/// Verifies the finding once more in exact arithmetic.
Violation describe_violation(const Series& series, const Finding& finding);
/// Puts the worst first, and keeps only that of each constraint.
void rank_violations(std::vector<Violation>& violations);

std::vector<PathFlow> describe_flows(const Model& model, const std::vector<UsedPath>& paths);

/// The median over the counters that vary.
double effective_samples(const Series& series);

}  // namespace vp::cone
