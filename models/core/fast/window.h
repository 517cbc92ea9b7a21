#pragma once

#include <array>

#include "models/bus/cycle.h"
#include "models/core/fast/decoded.h"
#include "models/core/fast/registers.h"

namespace vp::cva6 {

/// Loads, stores and atomics are numbered as they issue.
using AccessId = std::uint64_t;
inline constexpr AccessId kNoAccess = 0;

/// One instruction, from the fetch queue to its commit.
struct alignas(64) Slot {
  static constexpr std::uint8_t kNoTrap = 0xFF;
  static constexpr std::uint8_t kInterrupt = 0x40;

  bool traps() const { return cause != kNoTrap; }
  /// For the operation that writes its result.
  Cell claim_cell() {
    wrote = true;
    return cell;
  }

  Decoded instruction;
  Address pc = 0;
  /// Where the front end went on, unless `predicted` is kNone.
  Address target = 0;
  /// A trap's value, unless the trap comes from its access.
  Address tval = 0;
  /// The first cycle in which it can commit.
  Cycle done = kNever;
  AccessId access = kNoAccess;
  Flow predicted = Flow::kNone;
  /// An isa::Cause, or an interrupt's number with kInterrupt.
  std::uint8_t cause = kNoTrap;
  Cell cell = kSink;
  bool wrote = false;
};

/// The instructions in flight, in one ring: the scoreboard, then the decode register, then the fetch queue. The counts
/// say how many have passed each boundary.
struct Window {
  static constexpr unsigned kScoreboardEntries = 8;
  static_assert(kSpare + kScoreboardEntries == kCells);

  Slot& operator[](unsigned count) { return slots[count % slots.size()]; }
  const Slot& operator[](unsigned count) const { return slots[count % slots.size()]; }

  /// A reader can issue from `forwarded` on.
  void write_back(Slot& slot, Cycle forwarded, Cycle done) {
    slot.done = done;
    ready[slot.instruction.rd] = forwarded;
    ready[0] = 0;
  }
  void forget_writers() {
    ready.fill(0);
    awaited = 0;
  }

  /// For a slot of the scoreboard, or null.
  void describe_slot(auto& key, Slot*& slot) {
    constexpr std::uint8_t kNull = 0xFF;
    const auto age = static_cast<std::uint8_t>(slot == nullptr ? kNull : (slot - &slots[0] - committed) % slots.size());
    key.coded(slot, age, [this](std::uint8_t code) { return code == kNull ? nullptr : &(*this)[committed + code]; });
  }

  std::array<Slot, 32> slots;
  unsigned committed = 0;
  unsigned issued = 0;
  unsigned decoded = 0;
  unsigned fetched = 0;
  /// For each register, the first cycle in which a reader can issue.
  std::array<Cycle, isa::kRegisters> ready{};
  /// A bit for each register that has a writer in the scoreboard.
  std::uint64_t awaited = 0;
};

}  // namespace vp::cva6
