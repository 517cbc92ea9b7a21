#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/text_file.h"

namespace vp {

/// A user's text as one cell of a CSV file. What a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_text(std::string_view text);

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// Fills `cells` with views into `row`, without the quotes and blanks around them. False if a quote stays open, so that
/// the row goes on in the next line.
bool split_cells(std::string_view row, char separator, std::vector<std::string_view>& cells);

/// The same for the line that `lines` gave last. Where its row goes on, `joined` holds all of it. Throws InputError.
void split_row(LineReader& lines, std::string_view line, char separator, std::string& joined,
               std::vector<std::string_view>& cells);

/// A blank line, a comment, a rule, a Markdown fence, or nothing but separators.
bool is_filler(std::string_view line);

/// A word as it is compared: in lower case, with '_' for a space or a hyphen.
std::string plain_word(std::string_view text);

/// The rows of a CSV file, however a spreadsheet saved it. Everything here throws InputError, with the line.
class CsvReader {
 public:
  /// The header is the first line that has some of `known_columns`; titles may stand above it.
  CsvReader(const std::string& path, const std::vector<std::string>& known_columns, const char* header_hint);

  /// As plain words.
  const std::vector<std::string>& columns() const { return columns_; }
  bool has(std::string_view column) const;
  /// Before the first row: adds a notice for each other column, or refuses it if it may be a missing one, misspelt.
  void notice_other_columns(const std::vector<std::string>& columns, const std::string& advice,
                            std::vector<std::string>& notices) const;

  /// Moves on, past blank rows and comments. False at the end.
  bool next_row();
  /// Empty if there is no such column.
  std::string_view cell(std::string_view column) const;
  /// None if the cell is empty.
  std::optional<std::uint64_t> number(std::string_view column, std::uint64_t most) const;
  std::uint64_t required_number(std::string_view column, std::uint64_t most) const;
  /// `text` is a part of the row, and `what` its name in a message.
  std::uint64_t to_number(std::string_view text, std::string_view what, std::uint64_t most) const;

  /// "file:line".
  std::string where() const;
  std::uint64_t line() const { return lines_.number(); }
  [[noreturn]] void fail(std::string_view part, const std::string& cause, std::string hint,
                         std::vector<std::string> notes = {}) const {
    lines_.fail(part, cause, std::move(hint), std::move(notes));
  }
  [[noreturn]] void fail_file(const std::string& cause, std::string hint) const {
    lines_.fail_file(cause, std::move(hint));
  }

 private:
  void find_header(const std::vector<std::string>& known_columns, const char* hint);

  std::ifstream file_;
  LineReader lines_;
  char separator_ = ',';
  std::vector<std::string> columns_;
  std::vector<std::string_view> cells_;
  /// Holds a row in which a quoted cell has line breaks.
  std::string joined_;
};

}  // namespace vp
