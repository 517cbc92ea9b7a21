#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace vp::test {

/// Seeded choices that are the same on every host.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::uint32_t word() { return engine_(); }
  std::uint32_t below(std::uint32_t limit) { return word() % limit; }
  int between(int least, int most) { return least + static_cast<int>(below(most - least + 1)); }
  /// Never for 0.
  bool one_in(std::uint32_t chances) { return chances != 0 && below(chances) == 0; }
  std::uint32_t pick(std::initializer_list<std::uint32_t> choices) { return choices.begin()[below(choices.size())]; }

  /// Often small, or near a place where a carry or a sign changes.
  std::uint32_t operand() {
    return one_in(3) ? word() : pick({0, 0, 1U << 30, 1U << 31}) + pick({0, word() % 7 - 3, word() % 64 - 32});
  }

 private:
  std::mt19937 engine_;
};

}  // namespace vp::test
