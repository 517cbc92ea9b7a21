#pragma once

#include <string>
#include <vector>

#include "analysis/check/finding.h"
#include "analysis/check/geometry.h"
#include "analysis/check/verdict.h"

// Turns what the tests found into the parts of a verdict.

namespace vp::cone {

std::string constraint_text(const Model& model, const HalfSpace& constraint);

/// The samples that these blocks hold.
Window samples_of(const Series& series, BlockRange range);

/// Verifies each finding once more in exact arithmetic, and ranks them. `noisy`: the excess has a standard error.
std::vector<Violation> describe_violations(const Series& series, const Findings& findings, bool noisy);

std::vector<PathFlow> describe_flows(const Model& model, const std::vector<UsedPath>& paths);

/// The median over the counters that vary.
double effective_samples(const Series& series);

}  // namespace vp::cone
