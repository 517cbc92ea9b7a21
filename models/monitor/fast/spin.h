#pragma once

#include <array>
#include <optional>
#include <span>

#include "models/monitor/fast/pe.h"

namespace vp {

/// One turn of a loop of the PE, from the start of the instruction after its backward jump to the next such.
struct Turn {
  static constexpr unsigned kMaxSteps = 64;

  /// All that can differ between the starts of two turns that take the same path.
  struct State {
    Cycle now = 0;
    std::uint64_t timer = 0;
    Pe::Registers registers{};
    PeCsrs::Counters counters{};
  };

  std::span<const PeStep> steps() const { return {buffer.data(), length}; }

  State start;
  CounterHistory events;
  unsigned length = 0;
  std::array<PeStep, kMaxSteps> buffer;
};

/// A loop whose next turns are known without running them, for as long as nothing from outside changes what it reads.
struct Spin {
  std::uint64_t turns = 0;
  /// What each turn adds.
  Turn::State stride;
  unsigned instructions = 0;
  /// It depends on any event of the first, and on the overflow bits of the second.
  CounterMask watched = 0;
  CounterMask watched_overflow = 0;
  CounterMask written = 0;
  /// It loads from or stores to a register, and so competes with the bus.
  bool uses_registers = false;

  bool depends_on(const CounterHistory& events) const {
    return (events.counted & watched) != 0 || (events.overflowed & watched_overflow) != 0;
  }
};

/// Two successive turns, with no bus access or reload in them, make a spin if they took the same path and every value
/// in them is linear in the number of the turn. Then so are they in later turns, until a comparison comes out
/// differently or a counter's low word wraps. Stores must repeat themselves, so that memory stays as it is.
std::optional<Spin> extrapolate(const Turn& first, const Turn& second, const Turn::State& end, const Scratchpad& dspm);

}  // namespace vp
