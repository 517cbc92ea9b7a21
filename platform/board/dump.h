#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/board/capture.h"
#include "platform/board/description.h"

namespace vp::board {

/// Consecutive words of a section that have arrived whole.
struct Stretch {
  /// Within the section.
  std::uint32_t first = 0;
  std::vector<std::uint32_t> words{};
  bool ends_section = false;
};

/// A dump whose header and description are whole.
class Dump {
 public:
  /// None if they are not.
  static std::optional<Dump> open(const DumpLines& lines);

  const VpDumpHeader& header() const { return header_; }
  const Description& description() const { return description_; }
  const std::string& console() const { return lines_->console; }

  std::vector<Stretch> stretches(unsigned section) const;
  /// As far as it is whole from its start.
  std::vector<std::uint32_t> beginning(unsigned section) const;
  bool is_whole(unsigned section) const { return beginning(section).size() == header_.section_words[section]; }
  /// Which lines are missing; empty if none is.
  std::string damage() const;

 private:
  explicit Dump(const DumpLines& lines) : lines_(&lines) {}
  std::uint64_t words_before(unsigned section) const;
  std::vector<Stretch> stretches(std::uint64_t first, std::uint64_t count) const;

  const DumpLines* lines_;
  VpDumpHeader header_{};
  Description description_;
};

}  // namespace vp::board
