#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/trace/name_matcher.h"

namespace vp::cone {

/// The names in a file that has no header, and so brings them row by row.
class EventNames {
 public:
  static constexpr std::size_t kMaxNames = 65'536;

  explicit EventNames(const NameMatcher& matcher) : matcher_(matcher), matches_(matcher.inputs().size()) {}

  /// Numbers a name. Beyond kMaxNames, a new one has no value unless it is wanted.
  std::optional<std::size_t> index(std::string_view name);
  bool is_wanted(std::size_t index) const { return wanted_[index]; }
  const std::vector<std::string>& all() const { return names_; }

  /// Brings matches() up to date. Throws InputError if a new name would displace one that was in use.
  void match();
  const NameMatcher::Matches& matches() const { return matches_; }

 private:
  const NameMatcher& matcher_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t, std::less<>> indices_;
  std::vector<bool> wanted_;
  bool has_new_names_ = false;
  NameMatcher::Matches matches_;
};

}  // namespace vp::cone
