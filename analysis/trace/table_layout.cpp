#include "analysis/trace/table_layout.h"

#include <algorithm>
#include <tuple>

#include "common/csv.h"
#include "common/number.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

using Lines = std::span<const std::string_view>;
using Cells = std::vector<std::string_view>;

constexpr std::string_view kSeparators = ",;\t| ";

bool is_number(std::string_view cell) { return parse_number(cell).kind != Number::Kind::kNotANumber; }

std::optional<char> declared_separator(std::string_view line) {
  consume(line, "\"");
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line[4];
}

std::optional<TableLayout> read_header(Lines lines, std::size_t start, char separator) {
  constexpr std::size_t kMostLines = 8;
  std::string_view first = lines[start];
  consume(first, "#");  // As NumPy writes a header.
  std::string row(first);
  Cells cells;
  std::size_t end = start + 1;
  for (; !split_cells(row, separator, cells); ++end) {
    if (end == lines.size() || end - start == kMostLines) return std::nullopt;
    row.append("\n").append(lines[end]);
  }
  return TableLayout{
      .header_start = start, .header_end = end, .separator = separator, .columns = {cells.begin(), cells.end()}};
}

std::vector<std::size_t> wanted_columns(const TableLayout& layout, const NameMatcher& matcher) {
  std::vector<std::size_t> wanted;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (matcher.is_wanted(layout.columns[column])) wanted.push_back(column);
  }
  return wanted;
}

bool counts_follow(Lines lines, const TableLayout& layout, const std::vector<std::size_t>& wanted) {
  const Lines below = lines.subspan(layout.header_end);
  const auto row = std::find_if_not(below.begin(), below.end(), is_filler);
  Cells cells;
  if (row == below.end() || !split_cells(*row, layout.separator, cells)) return false;
  if (layout.separator == kBlanks && cells.size() != layout.columns.size()) return false;
  return std::any_of(wanted.begin(), wanted.end(),
                     [&](std::size_t column) { return column < cells.size() && is_number(cells[column]); });
}

// Other columns are a weaker clue, as they may hold dates, versions or lists.
void find_decimal_mark(Lines rows, TableLayout& layout, const std::vector<std::size_t>& wanted) {
  DecimalMarkClues counts;
  DecimalMarkClues others;
  Cells cells;
  for (const std::string_view row : rows) {
    if (is_filler(row)) continue;
    split_cells(row, layout.separator, cells);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string_view cell = cells[column];
      if (all_digits(cell)) continue;
      if (std::binary_search(wanted.begin(), wanted.end(), column)) {
        counts.add(cell);
      } else if (layout.separator != ',' && parse_number(cell).fraction > 0) {
        others.add(cell);
      }
    }
  }
  layout.counts_show_mark = counts.mark() != 0;
  layout.decimal_mark = layout.counts_show_mark ? counts.mark() : others.mark();
}

bool has_row_of_numbers(Lines lines, const TableLayout& layout, const std::vector<std::size_t>& wanted) {
  Cells cells;
  return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
    return split_cells(line, layout.separator, cells) && cells.size() == layout.columns.size() &&
           std::all_of(wanted.begin(), wanted.end(), [&](std::size_t column) { return is_number(cells[column]); });
  });
}

}  // namespace

std::optional<TableLayout> find_table(Lines lines, const NameMatcher& matcher) {
  std::optional<TableLayout> best;
  std::vector<std::size_t> best_wanted;
  std::string separators(kSeparators);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (const std::optional<char> declared = declared_separator(lines[line])) {
      separators = *declared;
      continue;
    }
    if (best && best->has_counts) break;
    if (!has_letter(lines[line])) continue;
    for (const char separator : separators) {
      std::optional<TableLayout> layout = read_header(lines, line, separator);
      if (!layout) continue;
      const std::vector<std::size_t> wanted = wanted_columns(*layout, matcher);
      if (wanted.empty()) continue;
      layout->has_counts = counts_follow(lines, *layout, wanted);
      if (separator == kBlanks && !layout->has_counts) continue;
      if (best && std::tuple(layout->has_counts, wanted.size()) <= std::tuple(best->has_counts, best_wanted.size())) {
        continue;
      }
      best = std::move(layout);
      best_wanted = wanted;
    }
  }
  if (!best) return best;
  find_decimal_mark(lines.subspan(best->header_end), *best, best_wanted);
  best->numbers_above = has_row_of_numbers(lines.first(best->header_start), *best, best_wanted);
  return best;
}

std::vector<std::string> guess_columns(Lines lines) {
  std::string_view header;
  Cells names;
  Cells cells;
  for (const std::string_view line : lines) {
    if (is_filler(line)) continue;
    std::vector<std::string> widest;
    for (const char separator : kSeparators) {
      if (separator == kBlanks && widest.size() > 1) break;
      if (!split_cells(header, separator, names) || !split_cells(line, separator, cells)) continue;
      if (has_letter(header) && names.size() == cells.size() && names.size() > widest.size() &&
          std::any_of(cells.begin(), cells.end(), is_number)) {
        widest.assign(names.begin(), names.end());
      }
    }
    if (!widest.empty()) return widest;
    header = line;
  }
  return {};
}

}  // namespace vp::cone
