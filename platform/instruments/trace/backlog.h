#pragma once

#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// Holds what happens between two stops of the clock, so that nothing is formatted or written inside a cycle.
/// An Entry has a `cycle`, and they come in its order.
template <typename Entry>
class Backlog {
 public:
  /// False if it is not kept.
  bool add(const Entry& entry) {
    if (entry.cycle >= horizon_) return false;
    entries_.push_back(entry);
    return true;
  }

  /// Hands over the entries before cycle `before`.
  template <typename Visit>
  void take(Cycle before, const Visit& visit) {
    std::size_t taken = 0;
    for (; taken < entries_.size() && entries_[taken].cycle < before; ++taken) visit(Entry(entries_[taken]));
    entries_.erase(entries_.begin(), entries_.begin() + taken);
    horizon_ = before + kLongestBatch;
  }

 protected:
  Entry& newest() { return entries_.back(); }

 private:
  /// The clock goes further without a stop only once the run is over, while its last stores are performed.
  static constexpr Cycle kLongestBatch = 1 << 16;

  Cycle horizon_ = kLongestBatch;
  std::vector<Entry> entries_;
};

}  // namespace vp
