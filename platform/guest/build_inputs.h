#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/process.h"

namespace vp {

/// Runs a program of the cross toolchain with `more` arguments. Throws InputError if it cannot be started.
ProcessOutput run_tool(ToolCommand command, const ToolCommand& more, std::vector<std::string> variables = {});

/// Of rules for Make.
std::set<std::string> prerequisites(std::string_view rules);

/// Changes whenever one of the files changes, appears or goes.
std::string state_of(const std::set<std::string>& files);

/// What a build has read, as the preprocessor, the assembler and the linker tell it in their dependency files.
struct BuildInputs {
  /// Also those that would be read in their place, if they existed.
  std::set<std::string> files;
  std::string state;
};

struct TracedBuild {
  bool succeeded = false;
  std::string messages;
  /// None if they are not all known, or one was changed while the tools ran.
  std::optional<BuildInputs> inputs;
};

/// Runs a command of GCC's, in which `flags` are those that a user may have given. `scratch` is for its temporary
/// files, and nothing in there counts as an input.
TracedBuild trace_build(const ToolCommand& command, const ToolCommand& flags, const std::filesystem::path& scratch);

}  // namespace vp
