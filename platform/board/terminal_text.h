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

/// Streams a terminal's log, with any line ends, and without escape sequences, control characters and a serial line's
/// noise. ASCII in UTF-16 comes out right too, as its other bytes are those of noise.
/// Throws InputError if the file cannot be read.
void read_terminal_text(const std::string& file, const std::function<void(const TerminalLine&)>& on_line);

}  // namespace vp::board
