#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace vp::board {

/// Rising numbers, for a message.
class Ranges {
 public:
  /// From `first` up to, but without, `end`.
  void add(std::uint64_t first, std::uint64_t end) {
    if (first >= end) return;
    count_ += end - first;
    if (ranges_.empty() || ranges_.back().second != first) ranges_.emplace_back(first, end);
    ranges_.back().second = end;
  }
  void add(std::uint64_t number) { add(number, number + 1); }

  std::uint64_t count() const { return count_; }
  bool empty() const { return count_ == 0; }

  /// Such as "3, 10-12".
  std::string text() const {
    constexpr std::size_t kMostShown = 12;
    std::string text;
    for (std::size_t index = 0; index < ranges_.size(); ++index) {
      if (index == kMostShown) return text + fmt::format(" and {} more places", ranges_.size() - index);
      const auto [first, end] = ranges_[index];
      text += fmt::format("{}{}", index == 0 ? "" : ", ", first) + (end - first > 1 ? fmt::format("-{}", end - 1) : "");
    }
    return text;
  }

 private:
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges_;
  std::uint64_t count_ = 0;
};

}  // namespace vp::board
