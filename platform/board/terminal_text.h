#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace vp::board {

struct TerminalLine {
  std::string text;
  /// From 1.
  std::uint64_t number = 1;
  /// False for a last line without its line end.
  bool is_ended = true;
};

/// Streams a terminal's log, with any line ends, and without escape sequences, control characters and byte-order marks.
/// A serial line's noise may be any byte, so no encoding is detected; ASCII in UTF-16 comes out right all the same.
/// Throws InputError if the file cannot be read.
void read_terminal_text(const std::string& file, const std::function<void(const TerminalLine&)>& on_line);

}  // namespace vp::board
