#pragma once

#include <cstdint>

namespace vp {

inline constexpr unsigned kReturnRegister = 1;
inline constexpr unsigned kStackRegister = 2;

/// As much of an RV64IMAC instruction as it takes to follow control flow.
struct Instruction {
  /// kAdd and kLoadWord are how the target of a jump table is made.
  enum class Kind { kOther, kBranch, kJal, kJalr, kTrapReturn, kAuipc, kAdd, kLoadWord, kLoadDouble };

  Kind kind = Kind::kOther;
  unsigned bytes = 4;
  unsigned rd = 0;
  unsigned rs1 = 0;
  std::int64_t immediate = 0;

  bool jumps() const { return kind == Kind::kJal || kind == Kind::kJalr; }
  bool calls() const { return jumps() && rd != 0; }
};

/// The upper half is ignored if the instruction is compressed.
Instruction decode_instruction(std::uint32_t word);

}  // namespace vp
