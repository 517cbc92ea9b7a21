#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct UConverter;

namespace vp {

/// Turns a file's bytes into UTF-8, piece by piece. Its signature (byte-order mark) names the encoding, and is dropped.
/// Without one it is UTF-8, which passes unchanged.
class TextDecoder {
 public:
  explicit TextDecoder(std::string file) : file_(std::move(file)) {}

  /// A character may be split between two pieces, but the signature may not. Throws InputError.
  std::string decode(std::string piece, bool is_last);

 private:
  std::string file_;
  /// Empty before the first piece.
  std::string encoding_;
  std::shared_ptr<UConverter> converter_;
};

/// Files that were joined have a signature in the middle too.
std::string_view without_signatures(std::string_view line);

bool is_utf8(std::string_view text);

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

/// Also the limit for one line of a file that is streamed.
inline constexpr std::size_t kMaxTextFileMib = 16;

/// Throws InputError.
std::ifstream open_to_read(const std::filesystem::path& path);

/// Reads a file that a person wrote, as UTF-8 with plain line feeds. Throws InputError if it cannot be read, is not
/// text, or is larger than kMaxTextFileMib.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace vp
