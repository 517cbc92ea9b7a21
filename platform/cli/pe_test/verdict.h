#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/cli/pe_test/test_case.h"

namespace vp::pe_test {

/// What the firmware did.
struct Outcome {
  std::vector<Decision> decisions;
  /// In each cycle that a check names, and in the last.
  std::map<Cycle, std::map<std::string, std::uint32_t>> metrics;
  /// Why the test was cut short.
  std::optional<std::string> fault;
  std::vector<std::string> warnings;
};

/// A line for each check that failed and each decision that none expects. The outcome has no fault.
std::vector<std::string> failures_of(const TestCase& test, const Outcome& outcome);

}  // namespace vp::pe_test
