#include "analysis/trace/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/trace/cells.h"
#include "analysis/trace/number.h"
#include "analysis/trace/scan.h"
#include "analysis/trace/table_totals.h"
#include "analysis/trace/warnings.h"
#include "common/text.h"

namespace vp::cone {
namespace {

class TableReader {
 public:
  TableReader(LineReader& lines, const TableLayout& layout, const NameMatcher& matcher, const SampleSink& sink)
      : lines_(lines),
        layout_(layout),
        matcher_(matcher),
        matches_(matcher.match(layout.columns)),
        sample_(matches_.size()),
        totals_(matches_.size(), sink, warnings_),
        decimal_mark_(layout.decimal_mark) {}

  TraceInfo read() {
    TraceInfo info{.format = "table", .events = {}, .warnings = matcher_.review(layout_.columns, matches_)};
    for (const std::vector<std::size_t>& columns : matches_) {
      info.events.push_back(columns.empty() ? "" : layout_.columns[columns.front()]);
    }
    lines_.skip(layout_.header_end);
    if (layout_.numbers_above) {
      warnings_.add("above", lines_.number(), [] { return "this is the header; the numbers above it were skipped"; });
    }
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (is_filler(*line)) continue;
      split_row(*line);
      if (!is_repeated_header() && !skip_remark() && !skip_units()) read_row();
    }
    info.samples = totals_.finish();
    warnings_.append_to(info.warnings);
    if (info.samples == 0) {
      lines_.fail_file("the table has a header but no samples", "add a row of counts for each sample", info.warnings);
    }
    return info;
  }

 private:
  void split_row(std::string_view line) {
    constexpr std::uint64_t kMostLinesOfRow = 100;
    if (split_cells(line, layout_.separator, cells_)) return;
    const std::uint64_t start = lines_.number();
    joined_row_ = line;
    do {
      const std::optional<std::string_view> more = lines_.next();
      if (!more || lines_.number() - start > kMostLinesOfRow) {
        lines_.fail_file(fmt::format("the quote that opens in line {} is not closed", start),
                         "close it, or delete the row if the file is cut off");
      }
      joined_row_.append("\n").append(*more);
    } while (!split_cells(joined_row_, layout_.separator, cells_));
  }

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
    if (totals_.empty()) first_row_width_ = cells_.size();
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
    const bool labelled = std::any_of(cells_.begin(), cells_.end(), is_summary_label);
    if (labelled && !totals_.empty()) return totals_.add({}, lines_.number(), true);
    check_width();
    bool measured = false;
    for (std::size_t counter = 0; counter < matches_.size(); ++counter) {
      const std::vector<std::size_t>& columns = matches_[counter];
      if (columns.empty()) continue;
      sample_[counter] = read_count(columns.front());
      measured |= sample_[counter].has_value();
      for (std::size_t i = 1; i < columns.size(); ++i) {
        if (read_count(columns[i]) == sample_[counter]) continue;
        lines_.fail(cells_[columns[i]],
                    fmt::format("columns {} and {} both stand for '{}', but differ", columns.front() + 1,
                                columns[i] + 1, matcher_.counters()[counter]),
                    "rename or delete one of them");
      }
    }
    if (measured) return totals_.add(sample_, lines_.number(), labelled);
    warnings_.add("empty", lines_.number(), [] { return "skipped a row that has a count for none of the counters"; });
  }

  std::optional<std::uint64_t> read_count(std::size_t column) {
    std::string_view cell = cells_[column];
    if (cell.empty()) return std::nullopt;
    if (cell.front() == '\'') cell.remove_prefix(1);  // A spreadsheet's mark for text.
    const Number number = parse_number(cell, decimal_mark_);
    if (number.kind == Number::Kind::kNotANumber && means_unmeasured(cell)) return std::nullopt;
    if (number.kind != Number::Kind::kValid || number.fraction > 0) refuse_count(column, number);
    if (number.doubtful_mark != 0 || number.decimal_mark != 0) check_marks(column, number);
    if (number.shortened) {
      warnings_.add("shortened", lines_.number(), [&] {
        return fmt::format("read {} as {}; if the count was rounded, save the file with all its digits",
                           in_quotes(cell), number.whole);
      });
    }
    return number.whole;
  }

  void check_marks(std::size_t column, const Number& number) {
    constexpr const char* kHint = "save the counts as plain digits, with no thousands separators and no decimals";
    if (number.decimal_mark != 0) {
      if (decimal_mark_ == 0 && !assumed_point_) decimal_mark_ = number.decimal_mark;
      if (number.decimal_mark == (decimal_mark_ == 0 ? '.' : decimal_mark_)) return;
      refuse(column, "uses '.' and ',' the other way round than the other numbers do", kHint);
    }
    if (decimal_mark_ != 0) return;
    // Semicolons come from the countries that write a decimal comma.
    assumed_point_ = number.doubtful_mark == ',' && layout_.separator != ';';
    if (assumed_point_) return;
    refuse(column, fmt::format("is ambiguous: the '{}' may mark thousands or decimals", number.doubtful_mark), kHint);
  }

  [[noreturn]] void refuse_count(std::size_t column, const Number& number) const {
    switch (number.kind) {
      case Number::Kind::kValid:
        refuse(column, "is not a whole number", "give counts of events, not rates or means");
      case Number::Kind::kNegative:
        refuse(column, "is negative", "give increments; where a counter wrapped, take the difference modulo its range");
      case Number::Kind::kTooLarge:
        refuse(column, "is above the limit of 2^64 - 1", "check the value, or split the sample");
      case Number::Kind::kNotANumber:
        break;
    }
    refuse(column, "is not a count",
           matcher_.is_wanted(cells_[column])
               ? "a table has one header, with a column for each counter, and then a row for each sample"
               : "write a whole number, or leave the cell empty if it was not measured");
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
  std::vector<std::optional<std::uint64_t>> sample_;
  Warnings warnings_;
  TotalsFilter totals_;
  char decimal_mark_;
  /// A comma was read as thousands with no clue to go by.
  bool assumed_point_ = false;
  bool past_units_ = false;
  std::size_t first_row_width_ = 0;
  std::string joined_row_;
  std::vector<std::string_view> cells_;
};

}  // namespace

TraceInfo read_table(LineReader& lines, const TableLayout& layout, const NameMatcher& matcher, const SampleSink& sink) {
  return TableReader(lines, layout, matcher, sink).read();
}

}  // namespace vp::cone
