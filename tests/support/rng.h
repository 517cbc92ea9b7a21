#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace vp::test {

/// Seeded choices without the standard distributions, whose results differ between libraries.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::uint32_t word() { return bits(); }
  unsigned below(unsigned end) { return bits() % end; }
  unsigned between(unsigned first, unsigned last) { return first + below(last - first + 1); }
  int signed_between(int first, int last) { return first + static_cast<int>(below(last - first + 1)); }
  /// Never for 0.
  bool one_in(unsigned count) { return count != 0 && below(count) == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::uint32_t pick_word(std::initializer_list<std::uint32_t> choices) { return pick(choices); }

  /// Often at or beside a limit of 32 or 64 bits.
  std::uint64_t operand() {
    if (one_in(4)) return bits();
    if (one_in(4)) return sign_extended(between(1, 63));
    const std::uint64_t edge = pick({0ULL, 0ULL, 1ULL << 31, ~0ULL << 31, 1ULL << 32, 1ULL << 63, 1ULL << below(64)});
    return edge + pick({0, 0, 1, -1, -1});
  }

  /// Often small, or near a place where a word's sign or a counter's overflow bit changes.
  std::uint32_t word_operand() {
    if (one_in(3)) return word();
    return pick_word({0, 0, 1U << 30, 1U << 31}) + pick_word({0, word() % 7 - 3, word() % 64 - 32});
  }

 private:
  std::uint64_t sign_extended(unsigned dropped) { return static_cast<std::int64_t>(bits()) >> dropped; }

  std::mt19937_64 engine_;
};

}  // namespace vp::test
