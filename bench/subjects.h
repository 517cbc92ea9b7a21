#pragma once

#include <functional>
#include <string>
#include <vector>

namespace vp::bench {

struct Subject {
  std::string name;
  /// The least speed that it must have, as a multiple of the baseline's; 0 for the baseline itself.
  double target = 0;
  /// Runs for about a second, and returns simulated cycles per second.
  std::function<double()> measure;
};

/// The baseline comes first.
std::vector<Subject> make_subjects();

}  // namespace vp::bench
