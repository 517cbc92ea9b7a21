#pragma once

#include "models/isa/float_result.h"
#include "tests/support/float_cases.h"

namespace vp::test {

/// What the instruction writes to rd and raises in fflags, by Berkeley SoftFloat. Its rounding mode is not dynamic.
isa::FloatResult softfloat_result(const FloatCase& operation);

}  // namespace vp::test
