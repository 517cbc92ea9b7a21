// The RTL's FPU against SoftFloat. With --gtest_repeat and --gtest_shuffle, each round has other operands.
#include <Vfpu_bench.h>
#include <gmock/gmock.h>

#include <bit>
#include <cstdint>

#include "models/bus/verilated_design.h"
#include "tests/support/float_cases.h"
#include "tests/support/softfloat/oracle.h"

namespace vp::test {
namespace {

using enum isa::Op;

struct RtlFpu : testing::Test {
  RtlFpu() { fpu.reset(); }

  isa::FloatResult execute(const FloatCase& operation) {
    constexpr unsigned kMostCycles = 100;
    fpu->instruction_i = operation.encode(0, 1, 2, 3);
    fpu->registers_i[1] = operation.a;
    fpu->registers_i[2] = operation.b;
    fpu->registers_i[3] = operation.c;
    fpu->valid_i = 1;
    fpu.clock_edge();
    fpu->valid_i = 0;
    for (cycles = 1; fpu->valid_o == 0 && cycles < kMostCycles; ++cycles) fpu.clock_edge();
    const isa::FloatResult result{fpu->result_o, fpu->flags_o};
    fpu.clock_edge();
    return result;
  }

  /// From its issue to that of an instruction that needs its result.
  unsigned latency(isa::Op op, unsigned bytes, double a, double b) {
    const auto in_register = [bytes](double value) {
      return bytes == 8 ? std::bit_cast<std::uint64_t>(value)
                        : isa::kNanBox | std::bit_cast<std::uint32_t>(static_cast<float>(value));
    };
    execute({.op = op, .bytes = bytes, .a = in_register(a), .b = in_register(b)});
    return cycles + 1;
  }

  VerilatedDesign<Vfpu_bench> fpu;
  unsigned cycles = 0;
};

TEST_F(RtlFpu, EveryOperationAgreesWithSoftFloat) {
  constexpr int kCases = 2500;
  Rng rng(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1);
  for (const isa::Op op : kFloatOps) {
    for (const unsigned bytes : {4, 8}) {
      for (int count = 0; count < kCases; ++count) {
        const FloatCase operation = random_float_case(rng, op, bytes);
        const isa::FloatResult found = execute(operation);
        const isa::FloatResult expected = softfloat_result(operation);
        if (found == expected) continue;
        ADD_FAILURE() << fmt::format("{} gives {:#x} with flags {:#x}, not {:#x} with {:#x}", operation.text(),
                                     found.value, found.flags, expected.value, expected.flags);
        break;
      }
    }
  }
}

TEST_F(RtlFpu, TheDividerHasUpstreamsLatencies) {
  for (const isa::Op op : {kFdiv, kFsqrt}) {
    EXPECT_EQ(latency(op, 4, 1, 3), 13);
    EXPECT_EQ(latency(op, 8, 1, 3), 23);
    EXPECT_EQ(latency(op, 8, 1e-320, 3), 23);
    EXPECT_EQ(latency(op, 8, 0, 3), 4);
  }
  EXPECT_EQ(latency(kFdiv, 4, 1, 0), 4);
  EXPECT_EQ(latency(kFsqrt, 4, -1, 0), 4);
}

}  // namespace
}  // namespace vp::test
