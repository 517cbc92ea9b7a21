#pragma once

#include "models/core/fast/cache_array.h"

namespace vp::cva6 {

/// The speculative and the committed stores, in one ring (store_buffer).
class StoreBuffer {
 public:
  static constexpr unsigned kDepth = 4;

  bool empty() const { return taken_ == added_; }
  bool has_committed() const { return taken_ != committed_; }
  bool can_commit() const { return committed_ - taken_ < kDepth; }
  /// The store unit asks a cycle before it adds.
  bool can_add() const { return added_ - committed_ < kDepth - 1; }

  /// A load waits for every store to the same 8 bytes of any page.
  static bool may_alias(Address one, Address other) { return ((one ^ other) & 0xFF8) == 0; }
  bool may_alias(Address load) const {
    for (unsigned index = taken_; index != added_; ++index) {
      if (may_alias(at(index).address, load)) return true;
    }
    return false;
  }

  const StoreData& next_to_commit() const { return at(committed_); }
  const StoreData& oldest() const { return at(taken_); }
  void add(const StoreData& store) { stores_[added_++ % stores_.size()] = store; }
  void commit() { ++committed_; }
  void take() { ++taken_; }
  void flush() { added_ = committed_; }
  unsigned committed_left() const { return committed_ - taken_; }

 private:
  const StoreData& at(unsigned index) const { return stores_[index % stores_.size()]; }

  std::array<StoreData, 2 * kDepth> stores_;
  unsigned taken_ = 0;
  unsigned committed_ = 0;
  unsigned added_ = 0;
};

}  // namespace vp::cva6
