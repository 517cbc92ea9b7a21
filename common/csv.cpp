#include "common/csv.h"

#include <fmt/core.h>

#include "common/scan.h"
#include "common/text.h"

namespace vp {
namespace {

std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  if (cell.empty() || (is_digit(cell.front()) && is_digit(cell.back()))) return cell;
  cell = trim(cell);
  while (consume(cell, kNoBreakSpace)) skip_blanks(cell);
  while (cell.ends_with(kNoBreakSpace)) cell = trim(cell.substr(0, cell.size() - kNoBreakSpace.size()));
  return cell;
}

std::size_t closing_quote(std::string_view row, std::size_t opening) {
  std::size_t at = row.find('"', opening + 1);
  while (at != std::string_view::npos && row.substr(at + 1).starts_with('"')) at = row.find('"', at + 2);
  return at;
}

}  // namespace

std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
  std::string cell = is_formula ? "'" : "";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  // Spreadsheets also split at semicolons and tabs, depending on the locale.
  return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

bool split_cells(std::string_view row, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  if (separator == kBlanks) row = trim(row);
  const auto separates = [separator](char letter) {
    return letter == separator || (separator == kBlanks && letter == '\t');
  };
  for (std::size_t at = 0;; ++at) {
    while (at < row.size() && is_blank(row[at]) && (separator == kBlanks || row[at] != separator)) ++at;
    // Spreadsheets write ="123" to keep all the digits.
    if (at + 1 < row.size() && row[at] == '=' && row[at + 1] == '"') ++at;
    const std::size_t start = at;
    const bool quoted = at < row.size() && row[at] == '"';
    if (quoted) at = closing_quote(row, at);
    if (at == std::string_view::npos) return false;
    const std::size_t quote = at;
    while (at < row.size() && !separates(row[at])) ++at;
    const bool only_quoted = quoted && trim(row.substr(quote + 1, at - quote - 1)).empty();
    cells.push_back(
        without_padding(only_quoted ? row.substr(start + 1, quote - start - 1) : row.substr(start, at - start)));
    if (at == row.size()) return true;
  }
}

void split_row(LineReader& lines, std::string_view line, char separator, std::string& joined,
               std::vector<std::string_view>& cells) {
  constexpr std::uint64_t kMostLinesOfRow = 100;
  const std::uint64_t start = lines.number();
  for (; !split_cells(line, separator, cells); line = joined) {
    if (lines.number() == start) joined = line;
    const std::optional<std::string_view> more = lines.next();
    if (!more || lines.number() - start > kMostLinesOfRow) {
      lines.fail_file(fmt::format("the quote that opens in line {} is not closed", start),
                      "close it, or delete the row if the file is cut off");
    }
    joined.append("\n").append(*more);
  }
}

bool is_filler(std::string_view line) {
  if (!line.empty() && is_digit(line.front())) return false;
  line = trim(line);
  if (line == "#" || line.starts_with("# ") || line.find_first_not_of(",;|\t \"") == std::string_view::npos)
    return true;
  if (line.starts_with("```")) return true;
  return (contains(line, "---") || contains(line, "===")) &&
         line.find_first_not_of("-=+:,;|\t ") == std::string_view::npos;
}

}  // namespace vp
