#pragma once

#include <string>
#include <vector>

#include "common/process.h"

namespace vp::bench {

/// For any run.
inline constexpr double kMostMegabytes = 200;

/// What a case's speed is divided by.
enum class Rival {
  /// The commit that scripts/bench builds beside the checkout.
  kReference,
  /// This build with `sim.replay = false`, for hardware that is newer than that commit.
  kStepper
};

struct Case {
  std::string name;
  /// The least speed, as a multiple of the rival's.
  double target = 0;
  /// The most host instructions for a simulated cycle.
  double budget = 0;
  /// For `vp`.
  ToolCommand arguments;
  Rival rival = Rival::kReference;
};

std::vector<Case> fast_cases();

}  // namespace vp::bench
