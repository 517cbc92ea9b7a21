#pragma once

#include <filesystem>

#include "common/process.h"
#include "common/whole_file.h"

namespace vp {

/// Runs `command` with `more` arguments, and puts all that it prints into `output`.
inline bool tool_succeeds(ToolCommand command, const ToolCommand& more, const std::filesystem::path& output) {
  command.insert(command.end(), more.begin(), more.end());
  const ProcessOutput printed = run_process(command);
  write_whole_file(output, printed.out);
  return printed.succeeded;
}

}  // namespace vp
