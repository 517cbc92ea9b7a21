// The function that follows the start-up code has its lines and variables from its first instruction on.

#include "tests/platform/instruments/gdb/debugged_run.h"

namespace vp {
namespace {

struct GdbFirstFunction : DebuggedRun {
  const std::vector<std::string> commands = {"break *main", "continue", "next", "next", "info locals", "detach"};
  const std::vector<std::string> answers = {"main () at ", "first_lines.c:2", "3\t", "4\t", "first = 1"};
};
INSTANTIATE_TEST_SUITE_P(On, GdbFirstFunction, testing::Values("fast"), name_of_fidelity);

TEST_P(GdbFirstFunction, OfACore) {
  start_guest("first_lines.c");
  EXPECT_TRUE(shows(debug(commands), answers));
}

TEST_P(GdbFirstFunction, OfThePe) {
  start({"--program", guest("squares.c"), "--pe", guest("first_lines.c"), "--set", "pe.flags=-O0", "--gdb-pe", "0"});
  EXPECT_TRUE(shows(debug_pe(commands), answers));
}

}  // namespace
}  // namespace vp
