#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "platform/guest/tool.h"

namespace vp {

/// Names all that goes into a build, so that it can be cached. Starting the preprocessor is most of the cost, so it
/// spares our own sources that: the files of firmware/ and the toolchain's versions stand for them.
class SourceDigest {
 public:
  /// `ours` is that folder.
  explicit SourceDigest(const std::filesystem::path& ours) : ours_(ours.lexically_normal()) {}

  /// `scratch` is a folder to work in. None if the preprocessor fails, or the build reads files that nothing shows.
  std::optional<std::string> of(const ToolCommand& command, const std::filesystem::path& scratch);

 private:
  std::filesystem::path ours_;
  /// The macros of the compiler and the C library, once they were needed.
  std::optional<std::string> versions_;
};

}  // namespace vp
