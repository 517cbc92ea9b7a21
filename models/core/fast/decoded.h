#pragma once

#include "models/isa/instruction.h"

namespace vp::cva6 {

/// What the front end takes an instruction for (instr_scan).
enum class Flow : std::uint8_t { kNone, kBranch, kJump, kIndirect, kReturn };

/// What a commit counts as.
enum class Kind : std::uint8_t { kOther, kInteger, kLoad, kStore, kBranch, kCall, kReturn, kFloat };
inline constexpr unsigned kKinds = 8;

/// An instruction with all that CVA6's decoders find in it.
struct Decoded : isa::Instruction {
  Decoded() = default;
  explicit Decoded(std::uint32_t word);

  Flow flow : 3 = Flow::kNone;
  bool pushes_return : 1 = false;
  /// It has one of F's opcodes, even if it is illegal.
  bool needs_fpu : 1 = false;
  /// Issue waits for the floating-point register that `imm` numbers.
  bool has_rs3 : 1 = false;
  /// These two let most instructions through decode and commit with a single test.
  bool may_trap : 1 = true;
  bool is_float_or_writes_sp : 1 = false;
  Kind kind = Kind::kOther;
};

}  // namespace vp::cva6
