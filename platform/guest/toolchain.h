#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/guest/build_cache.h"

namespace vp {

/// One command of the cross compiler, less its output.
struct BuildStep {
  /// The compiler, and the options that we always give it.
  ToolCommand driver;
  /// In their order.
  std::vector<std::string> arguments;
  /// Those of them that a user may have given.
  std::vector<std::string> flags;
  /// For some of the arguments, the bytes of an object file to take their place.
  std::map<std::string, std::string> objects{};
  /// It depends on the user's folders, and not on our sources alone.
  bool is_users = false;
};

/// Runs the cross compiler, unless the cache has what it would make.
class Toolchain {
 public:
  /// None if it fails. The messages go to standard error unchanged, also from the cache.
  std::optional<Build> run(const BuildStep& step);

 private:
  std::string key_of(const BuildStep& step);

  BuildCache cache_;
  /// The state of the tools themselves, once it was needed.
  std::string tools_;
};

}  // namespace vp
