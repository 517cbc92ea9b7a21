#pragma once

#include <bit>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"

namespace vp {

/// The bugs of the board's APMU, as docs/board.md lists them: the twin of vp_apmu_errata_pkg.sv. When they are off,
/// each answer is the intended design's.
class Errata {
 public:
  constexpr explicit Errata(bool on) : on_(on) {}

  /// The first fetch after reset is granted and never answered, so each later word is credited to the request before
  /// it.
  constexpr bool loses_first_fetch() const { return on_; }
  /// What follows from that: how far above the PC an instruction is stored.
  constexpr std::uint32_t fetch_offset() const { return on_ ? 4 : 0; }

  /// The operation that a counter performs.
  constexpr unsigned obeyed(unsigned opcode) const {
    if (!on_) return opcode;
    if (opcode == VP_OP_KEEP_MIN) return VP_OP_KEEP_MAX;
    if (opcode == VP_OP_ADD_CMP_EQ) return VP_OP_INCR_CMP_EQ;
    return opcode == VP_OP_ADD_CMP_NEQ ? VP_OP_INCR_CMP_NEQ : opcode;
  }

  /// A disabled interrupt line keeps its level.
  constexpr std::uint32_t stuck_lines(std::uint32_t lines, std::uint32_t enabled) const {
    return on_ ? lines & ~enabled : 0;
  }

  /// On the bus, each byte address of a scratchpad selects a word of its own. The PE sees those of bank 0.
  constexpr unsigned banks() const { return on_ ? 4 : 1; }
  constexpr unsigned bank_of(std::uint8_t strobe) const { return on_ ? std::countr_zero(strobe) % 4 : 0; }

  /// For an address outside the DSPM and the APMU's registers: the PE's access is never answered.
  constexpr bool hangs_at(Address address) const { return on_ && address - VP_EVU_BASE >= VP_EVU_SIZE; }

 private:
  bool on_;
};

inline constexpr Errata kBoardErrata(true);

}  // namespace vp
