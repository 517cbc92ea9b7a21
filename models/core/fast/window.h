#pragma once

#include <array>

#include "models/bus/cycle.h"
#include "models/core/fast/decoded.h"

namespace vp::cva6 {

/// One instruction, from the fetch queue to its commit.
struct alignas(64) Slot {
  static constexpr std::uint8_t kNoTrap = 0xFF;
  static constexpr std::uint8_t kInterrupt = 0x40;

  bool traps() const { return cause != kNoTrap; }

  Decoded instruction;
  Address pc = 0;
  /// Where the front end went on, unless `predicted` is kNone.
  Address target = 0;
  std::uint64_t result = 0;
  /// A load's virtual address, or a trap's value.
  Address address = 0;
  /// The first cycle in which it can commit.
  Cycle done = kNever;
  Flow predicted = Flow::kNone;
  /// An isa::Cause, or an interrupt's number with kInterrupt.
  std::uint8_t cause = kNoTrap;
  /// What an instruction of the FPU adds to fflags.
  std::uint8_t float_flags = 0;
};

/// The instructions in flight, in one ring: the scoreboard, then the decode register, then the fetch queue. The counts
/// say how many have passed each boundary.
struct Window {
  static constexpr unsigned kScoreboardEntries = 8;

  Slot& operator[](unsigned count) { return slots[count % slots.size()]; }
  const Slot& operator[](unsigned count) const { return slots[count % slots.size()]; }

  std::array<Slot, 32> slots;
  unsigned committed = 0;
  unsigned issued = 0;
  unsigned decoded = 0;
  unsigned fetched = 0;
};

/// The registers as issue sees them, with every result that has been written back but not committed. CVA6 has no
/// renaming, so a register has one writer in flight at most.
struct Registers {
  void write_back(Slot& slot, std::uint64_t value, Cycle forwarded, Cycle done) {
    slot.result = value;
    slot.done = done;
    latest[slot.instruction.rd] = value;
    ready[slot.instruction.rd] = forwarded;
    latest[0] = ready[0] = 0;
  }

  void flush() {
    latest = committed;
    latest[0] = 0;
    ready.fill(0);
    awaited = 0;
  }

  std::array<std::uint64_t, isa::kRegisters> latest{};
  /// The first cycle in which a reader can issue.
  std::array<Cycle, isa::kRegisters> ready{};
  /// But for x0, which takes what is written to it.
  std::array<std::uint64_t, isa::kRegisters> committed{};
  /// A bit for each that has a writer in the scoreboard.
  std::uint64_t awaited = 0;
};

}  // namespace vp::cva6
