// An ebreak in the program, through the real GDB.

#include "tests/platform/instruments/gdb/debugged_run.h"

namespace vp {
namespace {

struct GdbEbreak : DebuggedRun {};
INSTANTIATE_TEST_SUITE_P(On, GdbEbreak, kFidelities, name_of_fidelity);

TEST_P(GdbEbreak, IsASigtrapAndTheProgramGoesOn) {
  start_guest("ebreaks.c");
  if (GetParam() == "rtl") {
    EXPECT_TRUE(
        shows(debug({"continue", "x/i $pc", "continue"}), {"SIGTRAP", ":\tebreak", "run with --fidelity fast"}));
    return;
  }
  EXPECT_TRUE(shows(debug({"continue", "x/i $pc", "set $at = $pc", "stepi", "print $pc - $at", "continue", "x/i $pc",
                           "print passed", "continue"}),
                    {"SIGTRAP", ":\tebreak", "$1 = 4", "SIGTRAP", ":\tebreak", "$2 = 1", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbEbreak, OnThePeToo) {
  start({"--program", guest("spin.c"), "--pe", guest("ebreaks.c"), "--set", R"(pe.flags=["-O0"])", "--gdb-pe", "0"});
  const std::string output = debug_pe({"continue", "continue", "print passed", "next", "kill"});
  if (GetParam() == "rtl") {
    EXPECT_TRUE(shows(output, {"SIGTRAP", "ebreaks.c:6", "run with --fidelity fast"}));
  } else {
    EXPECT_TRUE(shows(output, {"SIGTRAP", "ebreaks.c:6", "SIGTRAP", "ebreaks.c:8", "$1 = 1", "passed = 2;"}));
  }
}

TEST_P(GdbEbreak, StillReachesTheProgramsOwnHandler) {
  write("handled.c", R"(#include <stdlib.h>
__attribute__((aligned(256))) static void handler(void) { exit(5); }
int main(void) { __asm__ volatile("csrw mtvec, %0\nebreak" : : "r"(handler)); }
)");
  start({"--program", "handled.c", "--gdb", "0"});
  EXPECT_TRUE(shows(debug({"continue", "continue"}), {"own trap handler", "SIGTRAP", "exited with code 05"}));
}

}  // namespace
}  // namespace vp
