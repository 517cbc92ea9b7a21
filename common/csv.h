#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/line_reader.h"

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

}  // namespace vp
