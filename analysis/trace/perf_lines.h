#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/trace/name_matcher.h"
#include "analysis/trace/perf_row.h"

namespace vp::cone {

struct PerfLine {
  enum class Kind {
    /// A program's output, a blank line, a metric.
    kOther,
    kRow,
    /// It starts as a row does, but is not whole.
    kDamagedRow,
    /// A further metric of the row above, which ends in that row's spread.
    kSpread,
    /// "# started on".
    kRunStart,
    /// The header and the footer of plain text.
    kBlockStart,
    kBlockEnd,
  };
  Kind kind = Kind::kOther;
  PerfRow row{};
};

/// What a preview shows about a file's rows, which they would not show one by one.
struct PerfDialect {
  /// Empty until a CSV row is met.
  std::string separator{};
  /// CSV rows have no run time.
  bool short_rows = false;
  /// Plain text rows were copied without their header.
  bool bare_text = false;
  /// Of plain text; 0 if no number gives it away.
  char decimal_mark = 0;
};

/// Tells the lines of `perf stat` from whatever else is in the file.
class PerfLineParser {
 public:
  explicit PerfLineParser(PerfDialect dialect) : dialect_(std::move(dialect)) {}

  /// The row's views last as long as the line, and until the next call.
  PerfLine parse(std::string_view line);

  bool in_block() const { return in_block_; }
  const PerfDialect& dialect() const { return dialect_; }

 private:
  std::optional<PerfRow> parse_csv(std::string_view line);
  std::optional<PerfRow> parse_text(std::string_view line) const;

  PerfDialect dialect_;
  bool in_block_ = false;
  /// Of -r, in the header of this block; otherwise 0.
  std::uint64_t runs_ = 0;
  JsonRowText json_text_;
  std::string unquoted_;
};

struct PerfSurvey {
  PerfDialect dialect{};
  bool has_rows = false;
  bool has_wanted_rows = false;
};

/// Looks for rows as perf writes them.
PerfSurvey survey_perf(std::span<const std::string_view> lines, const NameMatcher& matcher);
/// Looks for rows of wanted events that have lost their header, their run time or their two decimals. A table could
/// pass for these.
std::optional<PerfDialect> find_loose_perf(std::span<const std::string_view> lines, const NameMatcher& matcher);
bool looks_like_metrics_only(std::span<const std::string_view> lines);

}  // namespace vp::cone
