#pragma once

#include <functional>
#include <string>
#include <vector>

namespace vp::doctor {

/// Something that vp needs, and a way to find out whether it works here.
struct Check {
  std::string name;
  bool required = false;
  /// Earlier checks, without which this one would fail for their reason.
  std::vector<std::string> needs;
  std::string fix;
  /// Returns what it found, or throws the reason why not.
  std::function<std::string()> run;
};

/// The required ones come first.
std::vector<Check> all_checks(bool has_rtl);

}  // namespace vp::doctor
