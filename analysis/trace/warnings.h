#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vp::cone {

/// Keeps the first warning of each kind and counts the rest, so that a long trace cannot flood the terminal.
class Warnings {
 public:
  /// `kind` must outlive this. `describe` returns the text, and is called only for the first.
  template <typename Describe>
  void add(std::string_view kind, std::uint64_t line, Describe describe) {
    auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.kind == kind; });
    if (entry == entries_.end()) {
      entries_.push_back({kind, fmt::format("line {}: {}", line, describe()), 0});
    } else {
      ++entry->repeats;
    }
  }

  void append_to(std::vector<std::string>& texts) const {
    for (const Entry& entry : entries_) {
      texts.push_back(entry.repeats == 0 ? entry.text
                                         : fmt::format("{} (and {} more alike)", entry.text, entry.repeats));
    }
  }

 private:
  struct Entry {
    std::string_view kind;
    std::string text;
    std::uint64_t repeats;
  };
  std::vector<Entry> entries_;
};

}  // namespace vp::cone
