// Functions that leave by any mix of returns, tail calls and longjmp.
#include <fmt/core.h>

#include <random>

#include "tests/common/scratch_folder.h"
#include "tests/platform/instruments/profile/profiled.h"

namespace vp {
namespace {

constexpr const char* kCallees = R"(#include <setjmp.h>
#define KEPT __attribute__((noipa))
volatile long cells[64];
KEPT long work(int n) { long s = 0; for (int i = 0; i < n; ++i) s += cells[i & 63]; return s; }
KEPT long other(int n) { long s = 0; for (int i = 0; i < n; ++i) s ^= cells[i & 63]; return s; }
KEPT long relay(int n) { other(60); return work(n); }
long f(int n);
long (*volatile to_work)(int) = work, (*volatile to_other)(int) = other, (*volatile to_f)(int) = f;
jmp_buf back;
)";

struct CallShapes : InScratchFolder {
  static Profiled profile(const std::string& code, const std::string& flag = "-g") {
    write("shape.c", kCallees + code);
    return Profiled({"--program=shape.c", "--profile=f", "--fidelity=fast", "--set=core0.flags=[\"" + flag + "\"]"});
  }
};

TEST_F(CallShapes, FloatingPointCodeIsFollowed) {
  // f1 and f2 have the numbers of ra and sp.
  profile(R"(volatile double sum = 1;
      KEPT long f(int n) {
        __asm__ volatile("fld f1, %0; fdiv.d f2, f1, f1" : : "m"(sum) : "f1", "f2");
        for (int i = 0; i < 40; ++i) sum = sum / 3 + i;
        return n ? work(60) : sum;
      }
      int main(void) { for (int i = 0; i < 4; ++i) { f(i % 2); work(99); } })")
      .expect_followed("f", 4);
}

TEST_F(CallShapes, AnyMixOfTailCallsEqualsItsTruth) {
  constexpr std::array kDirect = {"work(90)", "relay(70)", "other(80)"};
  constexpr std::array kIndirect = {"to_work(90)", "to_other(70)", "to_f(n - 1)"};
  constexpr std::array kAny = {"work(60) + 1", "other(70)", "to_f(n - 1)", "to_work(60)"};
  constexpr std::array kCallers = {"f", "to_f"};
  std::mt19937 random(1);
  const auto pick = [&random](const auto& choices) { return choices.at(random() % choices.size()); };
  for (int shape = 0; shape < 8; ++shape) {
    std::string code = fmt::format("KEPT long f(int n) {{ work(60); if (n == 0) return {};", pick(kDirect));
    code += fmt::format(" if (n == 1) return {};", pick(kIndirect));
    code += fmt::format(" return {}; }}\n", pick(kAny));
    code += fmt::format("int main(void) {{ for (int i = 0; i < 6; ++i) {{ {}(i % 3); work(99); relay(60); }} }}\n",
                        pick(kCallers));
    SCOPED_TRACE(code);
    profile(code).expect_followed("f", 6);
  }
}

TEST_F(CallShapes, ACallLeftByLongjmpIsPartialAndItsTruthEndsThere) {
  const auto main_with = [](int calls) {
    return fmt::format(
        "int main(void) {{ for (volatile int i = 0; i < {}; ++i) {{ if (!setjmp(back)) f(1); work(900); }} }}\n",
        calls);
  };
  for (const int calls : {1, 3}) {
    const Profiled left = profile("KEPT long f(int n) { work(400); longjmp(back, n); }\n" + main_with(calls));
    const Profiled returned = profile("KEPT long f(int n) { return work(400) + n; }\n" + main_with(calls));
    EXPECT_EQ(left.function("f")["partial"], json({"unfinished_calls"}));
    const double cycles = returned.function("f")["cycles"];
    EXPECT_NEAR(left.function("f")["truth"]["cycles"].get<double>(), cycles, cycles / 5);
  }
}

TEST_F(CallShapes, SaysWhenInlinedCopiesCannotBeFound) {
  const std::string code = "long f(int n) { return work(n) + 1; }\nint main(void) { f(60); to_f(60); }\n";
  for (const char* flag : {"-g0", "-gsplit-dwarf"}) EXPECT_THAT(profile(code, flag).exited.err, HasSubstr("no DWARF"));
  EXPECT_THAT(profile(code).exited.err, testing::Not(HasSubstr("no DWARF")));
}

}  // namespace
}  // namespace vp
