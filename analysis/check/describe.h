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

/// Such as "a <= b fails by 1,200 in samples 5 to 8", for a finding with a window.
std::string phase_text(const Series& series, const Finding& finding);

/// The size of a number of any length, with thousands separators.
std::string magnitude_text(const mpz_class& number);

}  // namespace vp::cone
