#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/input_error.h"

namespace vp {

struct SourceFile {
  std::string path;
  /// UTF-8 with plain line feeds.
  std::string text;
};

/// Where the user wrote something: a span of one line in a file, or else an option on the command line.
struct Origin {
  std::shared_ptr<const SourceFile> file{};
  /// Both count from 1, the column in characters. Line 0 stands for the file as a whole.
  std::size_t line = 0;
  std::size_t column = 1;
  std::size_t length = 1;
  /// Such as "--set llc.ways=3".
  std::string option{};

  /// The whole line; empty if this is not in a file.
  std::string_view line_text() const;

  /// Throws an InputError that points here.
  [[noreturn]] void fail(const std::string& cause, std::string hint, std::vector<std::string> notes = {}) const;
};

}  // namespace vp
