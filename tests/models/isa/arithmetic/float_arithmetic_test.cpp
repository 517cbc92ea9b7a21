// The fast core's floating point against Berkeley SoftFloat.
#include "models/isa/float_arithmetic.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/float_cases.h"
#include "tests/support/rng.h"
#include "tests/support/softfloat/oracle.h"

namespace vp::test {
namespace {

using isa::Op;

/// For each operation and format. VP_FLOAT_CASES asks for a longer search.
unsigned long case_count() {
  const char* wanted = std::getenv("VP_FLOAT_CASES");
  return wanted != nullptr ? std::strtoul(wanted, nullptr, 10) : 50'000;
}

/// All that the ISA lets an operation raise.
unsigned possible_flags(Op op, unsigned bytes) {
  using namespace isa;
  constexpr unsigned kOutOfRange = kInvalid | kOverflow | kUnderflow | kInexact;
  if (op <= Op::kFsub) return kOutOfRange & ~kUnderflow;
  if (op <= Op::kFnmadd) return kOutOfRange;
  if (op == Op::kFdiv) return kOutOfRange | kDivideByZero;
  if (op == Op::kFcvtFormat) return bytes == 4 ? kOutOfRange : unsigned{kInvalid};
  if (op <= Op::kFcvtToLu) return kInvalid | kInexact;
  if (op <= Op::kFcvtFromLu) return bytes == 8 && op <= Op::kFcvtFromWu ? 0 : kInexact;
  return op >= Op::kFmin && op <= Op::kFeq ? kInvalid : 0;
}

TEST(FloatArithmeticTest, EveryOperationAgreesWithSoftFloatAndRaisesEveryFlag) {
  Rng rng(1);
  for (const Op op : kFloatOps) {
    for (const unsigned bytes : {4, 8}) {
      unsigned raised = 0;
      for (unsigned long left = case_count(); left != 0; --left) {
        const FloatCase drawn = random_float_case(rng, op, bytes);
        const isa::Instruction decoded = isa::decode(drawn.encode(1, 2, 3, 4), isa::Isa::kRv64Gc);
        const isa::FloatResult found =
            isa::execute_float(decoded.op, decoded.bytes, decoded.rounding(), drawn.a, drawn.b, drawn.c);
        const isa::FloatResult expected = softfloat_result(drawn);
        ASSERT_TRUE(found == expected) << fmt::format("{} gives {:#x} with flags {:#x}, and SoftFloat {:#x} with {:#x}",
                                                      drawn.text(), found.value, found.flags, expected.value,
                                                      expected.flags);
        raised |= expected.flags;
      }
      EXPECT_EQ(raised, possible_flags(op, bytes)) << FloatCase{op, bytes}.text();
    }
  }
}

}  // namespace
}  // namespace vp::test
