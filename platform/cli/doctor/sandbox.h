#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/process.h"
#include "common/scratch_folder.h"

namespace vp::doctor {

/// A scratch folder in which to try programs. A failure throws, with the line of their output that best tells why.
class Sandbox {
 public:
  std::string path(std::string_view name) const { return folder_.path() / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;
  /// Returns all that the command printed.
  std::string run(const ToolCommand& command) const;
  /// Runs this program as a user would, but with an empty cache, so that it has to compile.
  std::string run_vp(ToolCommand arguments) const;

 private:
  ScratchFolder folder_;
};

std::string first_line(std::string_view text);

}  // namespace vp::doctor
