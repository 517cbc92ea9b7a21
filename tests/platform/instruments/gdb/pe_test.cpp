// --gdb-pe, through the real GDB.

#include "tests/platform/instruments/gdb/debugged_run.h"

namespace vp {
namespace {

struct GdbPe : DebuggedRun {
  static std::vector<std::string> tallied(std::vector<std::string> more) {
    more.insert(more.end(), {"--program", guest("squares.c"), "--pe", guest("tally_pe.c")});
    return more;
  }
};
INSTANTIATE_TEST_SUITE_P(On, GdbPe, kFidelities, name_of_fidelity);

TEST_P(GdbPe, StepsThroughFirmwareOnAFasterClockAndChangesNoCycle) {
  ASSERT_EQ(VpProcess(completed(tallied({"--set", "apmu.clock_percent=300"}))).wait().code, 0);
  const std::string firmware = result("firmware");
  const std::string cycles = result("cycles");

  start(tallied({"--set", "apmu.clock_percent=300", "--gdb-pe", "0"}));
  EXPECT_TRUE(shows(debug_pe({"break note", "continue", "bt", "monitor counters", "finish", "delete", "watch wakes",
                              "continue", "print/x $mtvec", "delete", "continue"}),
                    {"vp_pe_start ()", "Breakpoint 1, note (reads=1)", "#1 ", "main ()", "      5           1  no",
                     "read_request on spu0: count", "Value returned is $1 = 1", "Old value = 1\nNew value = 2",
                     "$2 = 0x10427001", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
  EXPECT_EQ(result("firmware"), firmware);
  EXPECT_EQ(result("cycles"), cycles);
}

TEST_P(GdbPe, MemoryIsWrittenAndRegistersWhereTheyCanBe) {
  start(tallied({"--gdb-pe", "0"}));
  const std::string output = debug_pe({"tbreak *note", "continue", "set var wakes = 40", "set $a0 = 99", "finish",
                                       "print last_reads", "print note(7)", "print last_reads", "continue"});
  if (GetParam() == "rtl") {
    EXPECT_TRUE(shows(output, {"run with --fidelity fast", "$1 = 41", "$2 = 1", "exited normally"}));
  } else {
    EXPECT_TRUE(shows(output, {"$1 = 41", "$2 = 99", "$3 = 42", "$4 = 7", "exited normally"}));
  }
}

TEST_P(GdbPe, FirmwareThatTrappedCanBeInspected) {
  start({"--program", guest("spin.c"), "--pe", guest("fault.c"), "--set", R"(pe.flags=["-O0"])", "--gdb-pe", "0"});
  EXPECT_TRUE(
      shows(debug_pe({"continue", "bt", "print $mcause"}), {"SIGSEGV", "#0 ", "stumble (step=7)", "main ()", "= 2"}));
  EXPECT_EQ(vp->wait().code, 3);
}

TEST_P(GdbPe, CodeIsWhereItsSymbolsSayWithTheBoardsFetch) {
  start(tallied({"--set", "apmu.errata=true", "--gdb-pe", "0"}));
  EXPECT_TRUE(shows(debug_pe({"break note", "continue", "bt", "x/3i vp_pe_start", "finish", "delete", "continue"}),
                    {"Breakpoint 1, note (reads=1)", "#1 ", "main ()", "<vp_pe_start+4>:\tnop",
                     "<vp_pe_start+8>:\tauipc", "Value returned is $1 = 1", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbPe, BothServersWorkAtOnce) {
  start(tallied({"--gdb", "0", "--gdb-pe", "0"}));
  Gdb pe(command_for("the PE"), {"monitor cycle", "break note if wakes == 2", "continue", "delete", "continue"});
  EXPECT_TRUE(shows(debug({"monitor cycle", "break square if n == 3", "continue", "continue"}),
                    {"cycle 0\n", "square (n=3)", "exited normally"}));
  EXPECT_TRUE(shows(pe.output(), {"cycle 0\n", "Breakpoint 1, note", "exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
}

}  // namespace
}  // namespace vp
