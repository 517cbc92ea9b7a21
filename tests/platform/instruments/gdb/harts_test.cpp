// --gdb, through the real GDB.

#include <csignal>

#include "tests/platform/instruments/gdb/debugged_run.h"

namespace vp {
namespace {

using testing::HasSubstr;
using testing::Not;

struct GdbHarts : DebuggedRun {};
INSTANTIATE_TEST_SUITE_P(On, GdbHarts, kFidelities, name_of_fidelity);
struct GdbFastHarts : DebuggedRun {};
INSTANTIATE_TEST_SUITE_P(On, GdbFastHarts, testing::Values("fast"), name_of_fidelity);

TEST_P(GdbHarts, StepsThroughAProgramAndChangesNoCycle) {
  ASSERT_EQ(VpProcess(completed({"--program", guest("squares.c")})).wait().code, 0);
  const std::string cycles = result("cycles");
  const std::string cores = result("cores");

  start_guest("squares.c");
  EXPECT_TRUE(
      shows(debug({"monitor cycle", "break add_squares", "continue", "next", "step", "bt", "finish", "next",
                   "watch sums[0]", "continue", "continue", "delete", "rwatch verdict", "continue", "print sums",
                   "print $mhartid", "print *(int*)8", "continue"}),
            {"_start ()", "cycle 0\n", "Breakpoint 1, add_squares (hart=0)", "const long next = square(n);",
             "square (n=1)", "#1 ", "add_squares (hart=0)", "#2 ", "main ()", "Value returned is $1 = 1",
             "sums[hart] += next;", "Old value = 0\nNew value = 1", "Old value = 1\nNew value = 5", "Value = 0",
             "conclude ()", "= {14, 0, 0, 0}", "= 0", "Cannot access memory at address 0x8", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
  EXPECT_EQ(result("cycles"), cycles);
  EXPECT_EQ(result("cores"), cores);
  EXPECT_EQ(result("reused"), "false");
}

TEST_P(GdbHarts, NoHartSlipsPastABreakpoint) {
  start({"--program", guest("squares.c"), "--harts", "4", "--gdb", "0"});
  EXPECT_TRUE(shows(debug({"set var expected = 4", "break square", "ignore 1 100", "break conclude", "continue",
                           "info breakpoints", "thread 3", "print $mhartid", "print sums", "info threads", "detach"}),
                    {"Thread 1 \"hart 0\" hit Breakpoint 2, conclude", "already hit 12 times", "$1 = 2",
                     "$2 = {14, 14, 14, 14}", "\"hart 0\" (running)", "conclude ()", "\"hart 3\"", "detached"}));
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbHarts, AWriteReachesADirtyLineAndItsRunIsNotReused) {
  start_guest("squares.c");
  EXPECT_TRUE(shows(debug({"break square if n == 3", "continue", "set var sums[0] = 100", "set var verdict = 7",
                           "break conclude", "continue", "print sums[0]", "continue"}),
                    {"square (n=3)", "$1 = 109", "exited with code 07"}));
  EXPECT_EQ(vp->wait().code, 1);
  EXPECT_EQ(VpProcess(completed({"--program", guest("squares.c")})).wait().code, 0);
}

TEST_P(GdbHarts, ALoadInThePipelineIsRunAgainOrReported) {
  start_guest("squares.c");
  const std::string output = debug({"tbreak square", "continue", "set var n = 6", "finish", "continue"});
  if (GetParam() == "rtl") {
    EXPECT_TRUE(shows(output, {"kept the old value", "$1 = 1\n"}));
  } else {
    EXPECT_THAT(output, HasSubstr("$1 = 36"));
  }
}

// Each write restarts every fast hart, wherever it is: in a miss, an atomic or a `wfi`.
TEST_P(GdbHarts, AWriteAtEveryStepLeavesTheProgramSound) {
  start({"--program", guest("squares.c"), "--harts", "4", "--gdb", "0"});
  write("steps.gdb", "while arrived < 4\n set var expected = 4\n stepi\n end\n");
  EXPECT_TRUE(shows(debug({"source steps.gdb", "print sums", "print arrived", "continue"}),
                    {"$1 = {14, 14, 14, 14}", "$2 = 4", "exited normally"}));
}

TEST_P(GdbHarts, RegistersAreWrittenOrRefusedWithAReason) {
  start_guest("squares.c");
  const std::string output = debug({"break conclude", "continue", "print square(12)", "set $mscratch = 77", "stepi",
                                    "print $mscratch", "return 9", "continue"});
  if (GetParam() == "rtl") {
    EXPECT_TRUE(shows(output, {"run with --fidelity fast", "= 0", "exited normally"}));
  } else {
    EXPECT_TRUE(shows(output, {"$1 = 144", "$2 = 77", "exited with code 011"}));
  }
}

TEST_P(GdbHarts, FloatingPointRegistersAreShown) {
  start_guest("floats.c");
  EXPECT_TRUE(shows(debug({"break divide", "continue", "print $fflags", "finish", "print $fa0.float", "print $fflags",
                           "watch result", "continue", "continue"}),
                    {"divide (dividend=1)", "$1 = 0", "$2 = 0.333333343", "$3 = 0.333333343", "$4 = 1",
                     "New value = 0.50000001490116119", "exited normally"}));
}

TEST_P(GdbFastHarts, FloatingPointRegistersAreWritten) {
  start_guest("floats.c");
  EXPECT_TRUE(shows(debug({"break scale", "continue", "set $frm = 1", "print divide(2)", "return 7.5", "continue"}),
                    {"$1 = 0.666666627", "exited with code 07"}));
}

TEST_P(GdbHarts, AddressesAreVirtualUnderSv39) {
  start_guest("paged.c");
  EXPECT_TRUE(shows(
      debug({"break supervise", "continue", "print $priv", "print $satp >> 60 & 15", "watch *(long*)0xC0001018",
             "continue", "print page[3]", "set *(long*)0xC0001020 = 5", "print page[4]", "x/g 0xC0002000", "continue"}),
      {"$1 = 1", "$2 = 8", "New value = 1234", "$3 = 1234", "$4 = 5", "Cannot access", "exited normally"}));
}

TEST_P(GdbHarts, AStepPassesOverInterruptsAndABreakpointInOneStops) {
  start_guest("ticking.c");
  EXPECT_TRUE(shows(debug({"break count", "continue", "set $before = ticks", "stepi 150", "print ticks > $before",
                           "info symbol $pc", "break tick", "continue", "print/x $mcause", "kill"}),
                    {"$1 = 1", "count + ", "Breakpoint 2, tick ()", "$2 = 0x8000000000000007", "killed"}));
  const Exited exited = vp->wait();
  EXPECT_EQ(exited.code, 3);
  EXPECT_THAT(exited.err, HasSubstr("the debugger killed the run"));
}

TEST_P(GdbHarts, CtrlCStopsARunningProgram) {
  start_guest("spin.c");
  Gdb gdb(command_for("the harts"), {"continue", "set var released = 1", "continue"});
  ASSERT_TRUE(vp->await_output("spinning\n"));
  gdb.interrupt();
  EXPECT_TRUE(shows(gdb.output(), {"received signal SIGINT", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbHarts, ARunThatFaultedCanBeInspected) {
  start_guest("fault.c");
  EXPECT_TRUE(shows(debug({"continue", "bt", "continue"}), {"illegal instruction", "SIGSEGV", "#0 ", "stumble (step=7)",
                                                            "#1 ", "main ()", "terminated with"}));
  EXPECT_EQ(vp->wait().code, 3);
}

TEST_P(GdbFastHarts, TheCycleLimitStopsWhereTheProgramIs) {
  start({"--program", guest("spin.c"), "--gdb", "0", "--max-cycles", "50000"});
  EXPECT_TRUE(shows(debug({"continue", "thread 2", "info threads"}), {"cycle limit", "SIGXCPU", "main ()", "(idle)"}));
  EXPECT_EQ(vp->wait().code, 3);
}

TEST_P(GdbFastHarts, ASecondGdbFindsTheSocWhereTheFirstLeftIt) {
  start_guest("squares.c");
  EXPECT_THAT(debug({"break square if n == 2", "continue", "disconnect"}), HasSubstr("square (n=2)"));
  EXPECT_TRUE(shows(debug({"thread 2", "stepi", "continue"}), {"square (n=2)", "hart 1 is idle", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbFastHarts, CtrlCEndsARunThatWaitsForGdb) {
  start_guest("squares.c");
  ASSERT_NE(command_for("the harts"), "");
  vp->signal_group(SIGINT);
  EXPECT_EQ(vp->wait().signal, SIGINT);
}

TEST_P(GdbFastHarts, ThePrintedCommandHasEveryProgramWhateverItsPath) {
  const std::string cache = std::getenv("VP_CACHE_DIR");
  setenv("VP_CACHE_DIR", std::filesystem::absolute("it's a \"$cache\"").c_str(), 1);
  write("s.toml", "format = 1\n[core1]\nprogram = '" + guest("squares.c") + "'\nflags = ['-O0']\n[runs.only]\n");
  start({"--scenario", "s.toml", "--gdb", "0"});
  setenv("VP_CACHE_DIR", cache.c_str(), 1);
  const std::string output = debug({"tbreak main", "continue", "break square", "continue", "kill"});
  EXPECT_TRUE(shows(output, {"stub.c", "Thread 2 \"hart 1\" hit Breakpoint 2, square (n=1)"}));
  EXPECT_THAT(output, Not(HasSubstr("No such file")));
}

}  // namespace
}  // namespace vp
