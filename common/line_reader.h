#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "common/text_decoder.h"

namespace vp {

/// Streams text with any line ends as lines of UTF-8. A view lasts until the next call that reads.
class LineReader {
 public:
  LineReader(std::istream& bytes, std::string name);

  std::optional<std::string_view> next();
  void skip(std::size_t lines);
  /// All of a file that is not yet begun, with plain line feeds.
  std::string whole() &&;

  /// The coming lines, enough to tell their format, without consuming them. Empty only at the end.
  std::vector<std::string_view> preview();
  /// Whether the last preview holds all that is left.
  bool previewed_all() const { return ended_; }

  const std::string& name() const { return name_; }
  /// Of the line that next() gave last, from 1.
  std::uint64_t number() const { return number_; }

  /// Throws an InputError for the current line, with a caret under `part` if that is a view into it.
  [[noreturn]] void fail(std::string_view part, const std::string& cause, std::string hint,
                         std::vector<std::string> notes = {}) const;
  /// Throws an InputError for the file as a whole.
  [[noreturn]] void fail_file(const std::string& cause, std::string hint, std::vector<std::string> notes = {}) const;
  [[noreturn]] void fail_as_binary() const;

 private:
  void read_more();
  void append_piece();

  std::istream& bytes_;
  std::string name_;
  TextDecoder decoder_;
  std::string text_;
  std::size_t position_ = 0;
  std::string_view line_;
  std::uint64_t number_ = 0;
  bool started_ = false;
  bool ended_ = false;
  bool after_return_ = false;
};

}  // namespace vp
