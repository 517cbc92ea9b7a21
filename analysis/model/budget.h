#pragma once

#include <cstdint>

namespace vp::cone {

/// Bounds a computation that can take exponential time. It counts steps, of about a nanosecond each, instead of
/// reading a clock, so that a model gets the same answer on every host.
class Budget {
 public:
  struct Exhausted {};

  explicit Budget(std::uint64_t steps) : left_(steps) {}

  /// Throws Exhausted if there are not that many left.
  void spend(std::uint64_t steps) {
    if (steps > left_) throw Exhausted{};
    left_ -= steps;
  }

 private:
  std::uint64_t left_;
};

}  // namespace vp::cone
