#pragma once

#include "models/isa/instruction.h"

namespace vp::cva6 {

/// What the front end takes an instruction for (instr_scan).
enum class Flow : std::uint8_t { kNone, kBranch, kJump, kIndirect, kReturn };

/// What a commit counts as.
enum class Kind : std::uint8_t { kOther, kInteger, kLoad, kStore, kBranch, kCall, kReturn };
inline constexpr unsigned kKinds = 7;

/// An instruction with all that CVA6's decoders find in it.
struct Decoded : isa::Instruction {
  Decoded() = default;
  explicit Decoded(std::uint32_t word);

  Flow flow : 3 = Flow::kNone;
  bool pushes_return : 1 = false;
  Kind kind = Kind::kOther;
};

}  // namespace vp::cva6
