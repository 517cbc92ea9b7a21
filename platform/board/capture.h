#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "firmware/export/dump_format.h"

// What a terminal has logged of the board's output.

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

/// The whole lines of one dump, wherever and however often they were found.
struct DumpLines {
  using Words = std::array<std::uint32_t, VP_DUMP_LINE_WORDS>;

  std::uint32_t id = 0;
  /// "file:line" of the first.
  std::string where;
  std::map<std::uint32_t, Words> lines{};
  /// The other text since the dump before it; for a file's last dump, the text after it too.
  std::string console{};
};

/// Finds the dumps in terminals' logs.
class Captures {
 public:
  /// False if the file has no whole line of a dump. Throws InputError.
  bool read(const std::string& file);

  /// In the order in which they began.
  const std::vector<DumpLines>& dumps() const { return dumps_; }
  /// Which lines of the files are damaged.
  const std::vector<std::string>& notices() const { return notices_; }

 private:
  std::vector<DumpLines> dumps_;
  std::vector<std::string> notices_;
};

}  // namespace vp::board
