#pragma once

#include <cstdint>

#include "models/isa/float_result.h"
#include "models/isa/instruction.h"

namespace vp::isa {

/// For Unit::kFloat: IEEE 754's result and flags, worked out in integers, so that they are the same on any host.
/// `a`, `b` and `c` are the values of rs1, rs2 and rs3, and `rounding` is one of the five modes if `op` has one.
FloatResult execute_float(Op op, unsigned bytes, Rounding rounding, std::uint64_t a, std::uint64_t b, std::uint64_t c);

}  // namespace vp::isa
