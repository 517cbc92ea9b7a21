#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// Counts a processor's instructions and keeps the last few, cheaply enough to do so in every run.
class RecentInstructions {
 public:
  static constexpr std::uint64_t kKept = 8;

  struct Entry {
    Address pc = 0;
    Cycle cycle = 0;
    std::uint64_t instruction = 0;
  };

  void add(const Entry& entry) { ring_[++count_ % kKept] = entry; }

  std::uint64_t count() const { return count_; }
  /// Zeros before the first.
  const Entry& last() const { return ring_[count_ % kKept]; }
  std::vector<Entry> oldest_first() const {
    std::vector<Entry> entries;
    for (std::uint64_t age = std::min(count_, kKept); age-- != 0;) entries.push_back(ring_[(count_ - age) % kKept]);
    return entries;
  }

 private:
  std::uint64_t count_ = 0;
  std::array<Entry, kKept> ring_{};
};

}  // namespace vp
