#include "analysis/trace/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/trace/cells.h"
#include "analysis/trace/no_counters.h"
#include "analysis/trace/table_workloads.h"
#include "analysis/trace/warnings.h"
#include "common/csv.h"
#include "common/number.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

class TableReader {
 public:
  TableReader(LineReader& lines, const TableLayout& layout, const NameMatcher& matcher, const Workloads& workloads)
      : lines_(lines),
        layout_(layout),
        matcher_(matcher),
        matches_(matcher.match(layout.columns)),
        amounts_(matches_.size()),
        workloads_(lines, layout.columns, workloads, matcher, matches_, warnings_),
        decimal_mark_(layout.decimal_mark) {}

  std::vector<TraceInfo> read() {
    std::vector<std::string> warnings = matcher_.review(layout_.columns, matches_);
    lines_.skip(layout_.header_end);
    if (layout_.numbers_above) {
      warnings_.add("above", lines_.number(), [] { return "this is the header; the numbers above it were skipped"; });
    }
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (is_filler(*line)) continue;
      split_row(lines_, *line, layout_.separator, joined_row_, cells_);
      if (!is_repeated_header() && !skip_remark() && !skip_units()) read_row();
    }
    std::vector<TraceInfo> traces = workloads_.finish();
    warnings_.append_to(warnings);
    if (!has_rows_) {
      throw NoCounters("the table has a header but no samples",
                       {.where = lines_.name(), .notes = warnings, .hint = "add a row of counts for each sample"});
    }
    for (TraceInfo& info : traces) {
      info.format = "table";
      info.events = matcher_.events(layout_.columns, matches_);
      info.warnings = warnings;
    }
    return traces;
  }

 private:
  bool is_repeated_header() const {
    return std::equal(cells_.begin(), cells_.end(), layout_.columns.begin(), layout_.columns.end());
  }

  // Words alone on a line, such as a footnote. With a separator and a single word, it is more likely a damaged row.
  bool skip_remark() {
    const std::string_view first = cells_.front();
    if (first.empty() || is_digit(first.front()) || !has_letter(first) || means_unmeasured(first)) return false;
    const bool alone = std::all_of(cells_.begin() + 1, cells_.end(), [](std::string_view c) { return c.empty(); });
    const bool fits = cells_.size() == layout_.columns.size();
    if (first.front() == '#' && !fits) return true;
    if (!alone || !contains(first, " ")) return false;
    warnings_.add("remark", lines_.number(), [&] { return "skipped the text " + in_quotes(first); });
    return true;
  }

  // A second row of the header, such as "s,events,events".
  bool skip_units() {
    if (std::exchange(past_units_, true) || cells_.size() != layout_.columns.size() || !holds_units(cells_))
      return false;
    if (std::any_of(cells_.begin(), cells_.end(), [&](std::string_view c) { return matcher_.is_wanted(c); }))
      return false;
    warnings_.add("units", lines_.number(), [] { return "skipped a row without numbers, taking it for units"; });
    return true;
  }

  void check_width() {
    const std::size_t columns = layout_.columns.size();
    if (cells_.size() == columns) return;
    // A separator at the end of the header alone, or of every row, hides nothing.
    const auto is_empty = [](std::string_view cell) { return cell.empty(); };
    if (!has_rows_) first_row_width_ = cells_.size();
    if (cells_.size() < columns) {
      if (std::all_of(layout_.columns.begin() + std::ssize(cells_), layout_.columns.end(), is_empty)) return;
    } else if (cells_.size() == first_row_width_) {
      if (std::all_of(cells_.begin() + std::ssize(layout_.columns), cells_.end(), is_empty)) return;
    }
    lines_.fail(cells_.size() > columns ? cells_[columns] : cells_.back(),
                fmt::format("the row has {} cell{}, but the header has {}", cells_.size(),
                            cells_.size() == 1 ? "" : "s", columns),
                cells_.size() > columns
                    ? "name every column, and put quotes around cells that hold the separator, such as \"1,234\""
                    : "delete the row if it is cut off; a count that was not measured needs an empty cell");
  }

  void read_row() {
    if (has_rows_ && workloads_.is_nameless_summary(cells_)) return warn_of_summary(warnings_, lines_.number());
    check_width();
    bool measured = false;
    for (std::size_t input = 0; input < matches_.size(); ++input) {
      const std::vector<std::size_t>& columns = matches_[input];
      if (columns.empty()) continue;
      amounts_[input] = read_count(columns.front());
      measured |= amounts_[input].has_value();
      for (std::size_t i = 1; i < columns.size(); ++i) {
        if (read_count(columns[i]) == amounts_[input]) continue;
        lines_.fail(cells_[columns[i]],
                    fmt::format("columns {} and {} both stand for {}, but differ", columns.front() + 1, columns[i] + 1,
                                in_quotes(matcher_.inputs()[input].name)),
                    "rename or delete one of them");
      }
    }
    has_rows_ |= measured;
    if (measured) return workloads_.add(cells_, amounts_);
    if (workloads_.add_gap(cells_)) return;
    warnings_.add("empty", lines_.number(), [] { return "skipped a row that has a count for none of the counters"; });
  }

  std::optional<Amount> read_count(std::size_t column) {
    std::string_view cell = cells_[column];
    if (cell.empty()) return std::nullopt;
    if (cell.front() == '\'') cell.remove_prefix(1);  // A spreadsheet's mark for text.
    const Number number = parse_number(cell, decimal_mark_);
    if (number.kind == Number::Kind::kNotANumber && means_unmeasured(cell)) return std::nullopt;
    if (number.kind != Number::Kind::kValid) refuse_count(column, number);
    if (number.doubtful_mark != 0 || number.decimal_mark != 0) check_marks(column, number);
    if (number.shortened) {
      warnings_.add("shortened", lines_.number(), [&] {
        return fmt::format("read {} as {}; if the count was rounded, save the file with all its digits",
                           in_quotes(cell), number.whole);
      });
    }
    if (number.fraction > 0) {
      warnings_.add("fraction", lines_.number(), [&] {
        return fmt::format("rounded {} in the column {} to a whole count, and carried the rest to the next sample",
                           in_quotes(cell), in_quotes(layout_.columns[column]));
      });
    }
    return Amount{number.whole, number.fraction};
  }

  void check_marks(std::size_t column, const Number& number) {
    constexpr const char* kHint = "save the counts as plain digits, with no thousands separators and no decimals";
    if (number.decimal_mark != 0) {
      if (decimal_mark_ == 0 && !assumed_point_) decimal_mark_ = number.decimal_mark;
      if (number.decimal_mark == (decimal_mark_ == 0 ? '.' : decimal_mark_)) return;
      refuse(column, "uses '.' and ',' the other way round than the other numbers do", kHint);
    }
    // A version such as 6.1 in another column is too little to make a fraction of 1.234.
    if (decimal_mark_ != 0 && (number.fraction == 0 || layout_.counts_show_mark)) return;
    // Semicolons come from the countries that write a decimal comma.
    assumed_point_ = decimal_mark_ == 0 && number.doubtful_mark == ',' && layout_.separator != ';';
    if (assumed_point_) return;
    refuse(column, fmt::format("is ambiguous: the '{}' may mark thousands or decimals", number.doubtful_mark), kHint);
  }

  [[noreturn]] void refuse_count(std::size_t column, const Number& number) const {
    switch (number.kind) {
      case Number::Kind::kNegative:
        refuse(column, "is negative", "give increments; where a counter wrapped, take the difference modulo its range");
      case Number::Kind::kTooLarge:
        refuse(column, "is above the limit of 2^64 - 1", "check the value, or split the sample");
      case Number::Kind::kValid:
      case Number::Kind::kNotANumber:
        break;
    }
    refuse(column, "is not a count",
           matcher_.is_wanted(cells_[column])
               ? "a table has one header, with a column for each counter, and then a row for each sample"
               : "write a number, or leave the cell empty if it was not measured");
  }

  [[noreturn]] void refuse(std::size_t column, const std::string& fault, const char* hint) const {
    lines_.fail(
        cells_[column],
        fmt::format("{} in the column {} {}", in_quotes(cells_[column]), in_quotes(layout_.columns[column]), fault),
        hint);
  }

  LineReader& lines_;
  const TableLayout& layout_;
  const NameMatcher& matcher_;
  NameMatcher::Matches matches_;
  std::vector<std::optional<Amount>> amounts_;
  Warnings warnings_;
  TableWorkloads workloads_;
  char decimal_mark_;
  /// A comma was read as thousands with no clue to go by.
  bool assumed_point_ = false;
  bool has_rows_ = false;
  bool past_units_ = false;
  std::size_t first_row_width_ = 0;
  std::string joined_row_;
  std::vector<std::string_view> cells_;
};

}  // namespace

std::vector<TraceInfo> read_table(LineReader& lines, const TableLayout& layout, const NameMatcher& matcher,
                                  const Workloads& workloads) {
  return TableReader(lines, layout, matcher, workloads).read();
}

}  // namespace vp::cone
