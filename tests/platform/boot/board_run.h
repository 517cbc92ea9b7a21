#pragma once

#include <gmock/gmock.h>

#include "common/digest.h"
#include "platform/scenario/experiment.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/support/tool.h"

namespace vp::test {

/// As `vp --program FILE --fidelity fast --set ...` resolves it.
inline RunConfig config_of(const std::string& program, std::vector<std::string> assignments, unsigned harts = 1) {
  assignments.insert(assignments.begin(), {"fidelity=fast", "max_cycles=10000000"});
  return resolve(program_scenario(program, harts), {.assignments = assignments}).runs.front().config;
}

inline RunConfig on_board(const std::string& program, std::vector<std::string> assignments = {}) {
  assignments.insert(assignments.begin(), {"boot.mode=rom", "apmu.errata=true"});
  return config_of(program, assignments);
}

/// The programs of firmware/board, built as the manual says.
struct BoardPrograms {
  explicit BoardPrograms(const ToolCommand& flags = {}) {
    const std::filesystem::path messages = folder.path() / "messages.txt";
    EXPECT_TRUE(tool_succeeds({"sh", VP_SOURCE_DIR "/firmware/board/build.sh", folder.path()}, flags, messages));
    EXPECT_EQ(read_bytes(messages), "");
  }
  std::string operator[](const char* file) const { return folder.path() / file; }

  ScratchFolder folder;
};

}  // namespace vp::test
