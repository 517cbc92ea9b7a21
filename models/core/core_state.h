#pragma once

#include <array>
#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// All that software can see of a core between two instructions, the same at both fidelities.
struct CoreState {
  /// What machine and supervisor mode each have.
  struct TrapRegisters {
    std::uint64_t vector = 0;
    std::uint64_t counter_enable = 0;
    std::uint64_t scratch = 0;
    std::uint64_t epc = 0;
    std::uint64_t cause = 0;
    std::uint64_t value = 0;
  };
  /// The bits of mip that software sets.
  static constexpr std::uint64_t kSoftwarePending = 0x222;

  /// Of the next instruction.
  Address pc = 0;
  std::uint64_t privilege = 0;
  /// 1 if the last instruction was a `wfi` that has not ended.
  std::uint64_t waiting = 0;
  /// Numbered as Commit::rd.
  std::array<std::uint64_t, 64> registers{};

  TrapRegisters machine{};
  TrapRegisters supervisor{};
  std::uint64_t mstatus = 0;
  std::uint64_t medeleg = 0;
  std::uint64_t mideleg = 0;
  std::uint64_t mie = 0;
  std::uint64_t mip = 0;
  std::uint64_t satp = 0;
  std::uint64_t fcsr = 0;
  std::uint64_t icache_on = 0;
  std::uint64_t dcache_on = 0;
  std::uint64_t pmpcfg0 = 0;
  /// As written, with the bit that a read may hide.
  std::array<std::uint64_t, 8> pmp_addresses{};
  /// mcycle, minstret and mhpmcounter3 to 16 in the next cycle, by the low bits of their numbers.
  std::array<std::uint64_t, 17> counters{};
};

}  // namespace vp
