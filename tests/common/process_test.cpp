#include "common/process.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "common/input_error.h"

namespace vp {
namespace {

TEST(Process, GivesItsStreamsJoinedOrApart) {
  const ToolCommand command = {"sh", "-c", "echo \"$0\"; echo b >&2; echo c; exit 3", "a $HOME"};
  const ProcessOutput joined = run_process(command);
  EXPECT_FALSE(joined.succeeded);
  EXPECT_EQ(joined.out, "a $HOME\nb\nc\n");
  const ProcessOutput apart = run_process(command, {}, Errors::kApart);
  EXPECT_EQ(apart.out, "a $HOME\nc\n");
  EXPECT_EQ(apart.err, "b\n");
}

TEST(Process, TakesMoreOutputThanAPipeHolds) {
  const ProcessOutput printed = run_process({"seq", "100000"});
  EXPECT_TRUE(printed.succeeded);
  EXPECT_THAT(printed.out, testing::EndsWith("99999\n100000\n"));
}

TEST(Process, ReplacesAndHidesVariables) {
  for (const char* name : {"VP_T_A", "VP_T_AB", "VP_T_X1", "VP_T_Y", "VP_T_YZ"}) setenv(name, "old", 1);
  EXPECT_EQ(run_process({"sh", "-c", "echo $VP_T_A,$VP_T_AB,${VP_T_X1-none},${VP_T_Y-none},$VP_T_YZ"},
                        {.variables = {"VP_T_A=new", "VP_T_X", "VP_T_Y="}})
                .out,
            "new,old,none,none,old\n");
}

TEST(Process, MayHaveAGroupOfItsOwn) {
  const ToolCommand group = {"cut", "-d", " ", "-f5", "/proc/self/stat"};
  EXPECT_EQ(std::stoi(run_process(group).out), getpgrp());
  EXPECT_NE(std::stoi(run_process(group, {.has_own_group = true}).out), getpgrp());
}

TEST(Process, LeavesNoChildBehind) {
  EXPECT_THAT([] { run_process({"vp-no-such-tool"}); },
              testing::ThrowsMessage<InputError>("cannot run vp-no-such-tool: No such file or directory"));
  { const Process dropped({"sleep", "1000"}, {}, {-1, -1, -1}); }
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace vp
