#pragma once

#include <string>
#include <string_view>

namespace vp {

/// A user's text as one cell of a CSV file. What a spreadsheet would take for a formula gets an apostrophe in front.
inline std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
  std::string cell = is_formula ? "'" : "";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  // Spreadsheets also split at semicolons and tabs, depending on the locale.
  return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace vp
