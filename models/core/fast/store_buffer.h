#pragma once

#include <bit>

#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// How many stores wait (store_buffer). The speculative ones are among the datapath's accesses, and the committed ones
/// are the newest of its history.
class StoreBuffer {
 public:
  static constexpr unsigned kDepth = 4;

  bool empty() const { return speculative_ == 0 && committed_ == 0; }
  bool has_committed() const { return committed_ != 0; }
  bool can_commit() const { return committed_ < kDepth; }
  /// The store unit asks a cycle before it adds.
  bool can_add() const { return speculative_ < kDepth - 1; }

  /// A load waits for every store to the same 8 bytes of any page. `entering` has a bit for the age of one more.
  bool may_alias(CycleState& cycle, Age load, std::uint8_t entering) const {
    if (empty() && entering == 0) return false;
    return cycle.data([load, ages = static_cast<std::uint8_t>(ages_ | entering)](Datapath& data) {
      const auto aliases = [address = data.accesses[load].address](Address other) {
        return ((address ^ other) & 0xFF8) == 0;
      };
      for (unsigned left = ages; left != 0; left &= left - 1) {
        if (aliases(data.accesses[std::countr_zero(left)].address)) return true;
      }
      for (std::uint64_t number = data.stores_taken; number != data.history.store_count; ++number) {
        if (aliases(data.history.store(number).address)) return true;
      }
      return false;
    });
  }

  /// Another access has issued.
  void grow_older() { ages_ <<= 1; }
  void add(Age age) {
    ages_ |= 1U << age;
    ++speculative_;
  }
  void commit(Age age) {
    ages_ &= ~(1U << age);
    --speculative_;
    ++committed_;
  }
  void take() { --committed_; }
  void flush() { ages_ = speculative_ = 0; }

 private:
  /// A bit for the age of each speculative store.
  std::uint8_t ages_ = 0;
  static_assert(Window::kScoreboardEntries <= 8 * sizeof ages_);
  std::uint8_t speculative_ = 0;
  std::uint8_t committed_ = 0;
};

}  // namespace vp::cva6
