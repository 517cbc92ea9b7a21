#include "common/csv.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/number.h"
#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"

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

std::string plain_word(std::string_view text) {
  std::string word = lower_case(trim(text));
  std::ranges::replace_if(
      word, [](char letter) { return letter == ' ' || letter == '-' || letter == '\n'; }, '_');
  return word;
}

CsvReader::CsvReader(const std::string& path, const std::vector<std::string>& known_columns, const char* header_hint)
    : file_(open_to_read(path)), lines_(file_, path) {
  find_header(known_columns, header_hint);
  for (const std::string_view name : cells_) {
    const std::string column = plain_word(name);
    if (!column.empty() && has(column)) fail(name, "a second column is called " + in_quotes(name), "remove one");
    columns_.push_back(column);
  }
}

void CsvReader::find_header(const std::vector<std::string>& known_columns, const char* hint) {
  const std::vector<std::string_view> lines = lines_.preview();
  const auto is_known = [&](std::string_view name) { return std::ranges::count(known_columns, plain_word(name)) != 0; };
  std::size_t header = 0;
  std::ptrdiff_t most_known = 0;
  // One known word may be a title, so look on for a line with two.
  for (std::size_t line = 0; line < lines.size() && most_known < 2; ++line) {
    if (is_filler(lines[line])) continue;
    for (const char separator : {',', ';', '\t', '|'}) {
      split_cells(lines[line], separator, cells_);
      const std::ptrdiff_t known = std::ranges::count_if(cells_, is_known);
      if (known <= most_known) continue;
      most_known = known;
      header = line;
      separator_ = separator;
    }
  }
  if (most_known == 0) {
    fail_file(std::ranges::all_of(lines, is_filler) ? "the file is empty" : "no line is a header of known columns",
              hint);
  }
  lines_.skip(header);
  split_row(lines_, lines_.next().value_or(""), separator_, joined_, cells_);
}

bool CsvReader::has(std::string_view column) const { return std::ranges::count(columns_, column) != 0; }

void CsvReader::notice_other_columns(const std::vector<std::string>& columns, const std::string& advice,
                                     std::vector<std::string>& notices) const {
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (columns_[index].empty() || std::ranges::count(columns, columns_[index]) != 0) continue;
    const std::string meant = nearest(columns_[index], columns);
    if (!has(meant) && meant.starts_with(columns_[index].front())) {
      fail(cells_[index], "unknown column " + in_quotes(cells_[index]), did_you_mean(meant, columns),
           {"the columns are " + name_list(columns), advice});
    }
    notices.push_back(
        fmt::format("{}: the unknown column {} is ignored; {}", where(), in_quotes(cells_[index]), advice));
  }
}

bool CsvReader::next_row() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (is_filler(*line)) continue;
    split_row(lines_, *line, separator_, joined_, cells_);
    const bool comment = cells_.front().starts_with("# ");
    if (comment || std::ranges::equal(cells_, columns_, {}, plain_word)) continue;
    for (std::size_t index = columns_.size(); index < cells_.size(); ++index) {
      if (cells_[index].empty()) continue;
      fail(cells_[index], "the row has more cells than the header",
           fmt::format("remove one, or put quotes around a cell that has a '{}' in it", separator_));
    }
    return true;
  }
  return false;
}

std::string_view CsvReader::cell(std::string_view column) const {
  const auto index = static_cast<std::size_t>(std::ranges::find(columns_, column) - columns_.begin());
  return index < std::min(columns_.size(), cells_.size()) ? cells_[index] : std::string_view();
}

std::optional<std::uint64_t> CsvReader::number(std::string_view column, std::uint64_t most) const {
  if (cell(column).empty()) return std::nullopt;
  return to_number(cell(column), column, most);
}

std::uint64_t CsvReader::required_number(std::string_view column, std::uint64_t most) const {
  if (const std::optional<std::uint64_t> value = number(column, most)) return *value;
  fail(cell(column), fmt::format("the row has nothing under '{}'", column), "fill in a whole number");
}

std::uint64_t CsvReader::to_number(std::string_view text, std::string_view what, std::uint64_t most) const {
  const Number number = parse_number(text);
  // Only whole numbers belong here, so 2.500 has one reading. 2.000 has two, unless commas cannot be decimal marks.
  if (number.doubtful_mark != 0 && number.whole % 1000 == 0 && (number.doubtful_mark != ',' || separator_ != ',')) {
    fail(text, fmt::format("{} may be {} or {}", in_quotes(text), number.whole / 1000, number.whole),
         "write it with digits only");
  }
  if (number.kind != Number::Kind::kValid || number.fraction != 0 || number.whole > most) {
    fail(text, fmt::format("'{}' cannot be {}", what, in_quotes(text)),
         "use a whole number from 0 to " + with_commas(most));
  }
  return number.whole;
}

std::string CsvReader::where() const { return fmt::format("{}:{}", lines_.name(), lines_.number()); }

}  // namespace vp
