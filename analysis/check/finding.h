#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/check/series.h"

namespace vp::cone {

/// A constraint that a test found broken beyond doubt.
struct Finding {
  HalfSpace constraint;
  /// Names the test.
  std::string evidence;
  /// As that test measured them, if it did.
  std::optional<double> standard_errors{};
  /// No value for the whole observation.
  std::optional<BlockRange> window{};
};
using Findings = std::vector<Finding>;

/// What tests have to say beside their findings.
struct Remarks {
  std::vector<std::string> notes;
  /// Constraints beyond the series' own that would fail if the noise were no worse than it looks.
  std::vector<HalfSpace> suspects;
  /// The same of windows.
  Findings suspect_phases;
};

bool has_finding(const Findings& findings, const HalfSpace& constraint);

/// Beyond this, a simplex method that finds its paths one by one takes many seconds.
inline constexpr std::size_t kMostSimplexCounters = 64;

/// A test gave up at that limit. The message is a verdict's reason.
class TooLarge : public std::runtime_error {
 public:
  explicit TooLarge(std::size_t counters);
};

}  // namespace vp::cone
