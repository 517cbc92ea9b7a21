#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/input_error.h"

namespace vp::cone {

struct Expansion {
  /// The file's text with spaces for all that was dropped, so that every byte stays where it was.
  std::string text;
  std::vector<std::string> unused_defines;
};

/// Applies m4's `ifdef` and `dnl`, which is all that published models need. m4 itself is not run: it would let a model
/// file run shell commands, and its output has lost the lines and columns. Throws InputError.
Expansion expand_macros(const std::shared_ptr<const SourceFile>& file, const std::vector<std::string>& defines);

}  // namespace vp::cone
