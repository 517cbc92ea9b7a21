#pragma once

#include <optional>
#include <string>

#include "analysis/check/finding.h"
#include "analysis/check/mean_estimate.h"

// Tests of one constraint that was chosen without a look at the samples tested. `error` is the probability with which
// each may fail a true constraint.

namespace vp::cone {

/// The part of a constraint's error that the test of its mean gets. The rest goes to its relative excess.
double mean_share(std::size_t blocks);

/// Tests the mean and the relative excess of the blocks in the range, which are at least two.
std::optional<Finding> test_constraint(const Series& series, const HalfSpace& constraint, BlockRange range,
                                       double error);

/// Tests one window, with more caution about its autocorrelation. If it fails, gives by how many standard errors.
std::optional<double> test_window(const Excess& excess, BlockRange window, double error);

/// Tests overlapping windows of a half, a quarter and so on. Gives the one that fails by the most counts.
std::optional<Finding> test_windows(const Series& series, const HalfSpace& constraint, double error, Drift drift);

/// Tests each run of failing blocks against the noise around it, as a short window knows too little of its own. Gives
/// the one that fails by the most counts, and one shorter than kShortestWindow only if there is no other.
std::optional<BlockRange> find_sharp_phase(const Series& series, const HalfSpace& constraint, double error,
                                           Drift drift);

/// Whether every block that is not exactly on the boundary breaks the constraint.
bool fails_everywhere(const Excess& excess);
/// Whether nine in ten of them do, and they are too many for that to be common.
bool fails_nearly_everywhere(const Excess& excess);
/// Whether the totals break it by a tenth of the size of its terms.
bool fails_widely(const Excess& excess);

inline constexpr std::size_t kShortestWindow = 4;
inline constexpr const char* kWindowEvidence = "t test of this window";

}  // namespace vp::cone
