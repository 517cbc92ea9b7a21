#pragma once

#include <functional>
#include <string>
#include <vector>

namespace vp::bench {

/// Per second of the host's time.
struct Speed {
  double cycles = 0;
  /// Of all cores together.
  double instructions = 0;
};

struct Subject {
  std::string name;
  /// Runs for about a second.
  std::function<Speed()> measure;
  /// The least speed that it must have, as a multiple of the baseline's; 0 if it is only reported.
  double target = 0;
  double Speed::*compared = &Speed::cycles;
};

/// The baseline comes first.
std::vector<Subject> make_subjects();

}  // namespace vp::bench
