#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace vp::test {

/// Random choices without the standard distributions, whose results differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(unsigned end) { return bits() % end; }
  unsigned between(unsigned first, unsigned last) { return first + below(last - first + 1); }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Often at or beside a limit of 32 or 64 bits.
  std::uint64_t operand() {
    if (one_in(4)) return bits();
    if (one_in(4)) return sign_extended(between(1, 63));
    const std::uint64_t edge = pick({0ULL, 0ULL, 1ULL << 31, ~0ULL << 31, 1ULL << 32, 1ULL << 63, 1ULL << below(64)});
    return edge + pick({0, 0, 1, -1, -1});
  }

 private:
  std::uint64_t sign_extended(unsigned dropped) { return static_cast<std::int64_t>(bits()) >> dropped; }

  std::mt19937_64 engine_;
};

}  // namespace vp::test
