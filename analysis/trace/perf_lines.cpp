#include "analysis/trace/perf_lines.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/number.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

using Kind = PerfLine::Kind;

constexpr std::string_view kBlockHeader = "Performance counter stats for";
constexpr std::string_view kBlockFooter = "seconds time elapsed";

// The time stamp is no clue, as it has a point in every locale.
void add_text_clues(std::string_view line, const PerfLine& parsed, DecimalMarkClues& clues) {
  if (parsed.kind == Kind::kBlockEnd) {
    skip_blanks(line);
    clues.add(take_word(line));
  } else if (parsed.kind == Kind::kRow && parsed.row.form == PerfForm::kText) {
    clues.add(parsed.row.value);
    const std::size_t end = line.rfind("%)");
    const std::size_t start = line.rfind('(', end);
    if (end != std::string_view::npos && start < end) clues.add(trim(line.substr(start + 1, end - start - 1)));
  }
}

PerfSurvey survey_in_dialect(std::span<const std::string_view> lines, const NameMatcher& matcher,
                             const PerfDialect& dialect) {
  PerfSurvey survey;
  PerfLineParser parser(dialect);
  DecimalMarkClues clues;
  for (const std::string_view line : lines) {
    const PerfLine parsed = parser.parse(line);
    add_text_clues(line, parsed, clues);
    if (parsed.kind != Kind::kRow) continue;
    survey.has_rows = true;
    survey.has_wanted_rows = survey.has_wanted_rows || matcher.is_wanted(parsed.row.event);
  }
  survey.dialect = parser.dialect();
  survey.dialect.decimal_mark = clues.mark();
  return survey;
}

bool has_value(const PerfRow& row) {
  return row.value.starts_with("<not ") || parse_number(row.value).kind != Number::Kind::kNotANumber;
}

// " Performance counter stats for './app' (5 runs):"
std::uint64_t runs_in_header(std::string_view line) {
  const std::size_t end = line.rfind(" runs):");
  if (end == std::string_view::npos) return 0;
  line = line.substr(0, end);
  return parse_number(line.substr(line.rfind('(') + 1)).whole;
}

}  // namespace

PerfLine PerfLineParser::parse(std::string_view line) {
  if (contains(line, "\"counter-value\"")) {
    const std::optional<PerfRow> row = parse_json_row(line, json_text_);
    if (!row) return {Kind::kDamagedRow, {.form = PerfForm::kJson}};
    return {row->event.empty() ? Kind::kOther : Kind::kRow, *row};
  }
  if (contains(line, "# started on")) {
    in_block_ = false;
    runs_ = 0;
    return {Kind::kRunStart};
  }
  if (contains(line, kBlockHeader) || contains(line, kBlockFooter)) {
    in_block_ = contains(line, kBlockHeader);
    runs_ = runs_in_header(line);
    return {in_block_ ? Kind::kBlockStart : Kind::kBlockEnd};
  }
  if (!in_block_) {
    const std::optional<PerfRow> row = parse_csv(line);
    if (row && (!row->is_short || (dialect_.short_rows && row->cgroup.empty() && has_value(*row))))
      return {Kind::kRow, *row};
    if (row && row->unit.empty() && has_value(*row)) return {Kind::kDamagedRow, *row};
  }
  std::optional<PerfRow> row = parse_text(line);
  if (!row) {
    const std::string_view spread = find_text_spread(line);
    return spread.empty() ? PerfLine{} : PerfLine{Kind::kSpread, {.spread = spread}};
  }
  row->runs = runs_;
  if (runs_ != 0 && !std::exchange(row->is_mean, true)) row->spread = "0";  // A spread of 0 is not printed.
  return {Kind::kRow, *row};
}

std::optional<PerfRow> PerfLineParser::parse_csv(std::string_view line) {
  // perf quotes nothing, but a spreadsheet may have.
  if (contains(line, "\"") && !contains(dialect_.separator, "\"")) {
    unquoted_ = line;
    std::erase(unquoted_, '"');
    line = unquoted_;
  }
  const std::size_t stamp = find_time_stamp(line);
  std::string_view start = trim(line);
  if (stamp != std::string_view::npos && take_time_stamp(start).empty()) line.remove_prefix(stamp);

  std::optional<PerfRow> row;
  if (!dialect_.separator.empty()) row = parse_csv_row(line, dialect_.separator);
  if (row && !row->is_short) return row;
  const std::string_view separator = find_csv_separator(line);
  if (separator.empty()) return row;
  dialect_.separator = separator;
  return parse_csv_row(line, separator);
}

std::optional<PerfRow> PerfLineParser::parse_text(std::string_view line) const {
  if (in_block_ || dialect_.bare_text) return parse_text_row(line);
  std::string_view start = trim(line);
  if (!take_time_stamp(start).empty()) return parse_text_row(line);
  const std::size_t stamp = find_time_stamp(line);
  return stamp == std::string_view::npos ? std::nullopt : parse_text_row(line.substr(stamp));
}

PerfSurvey survey_perf(std::span<const std::string_view> lines, const NameMatcher& matcher) {
  return survey_in_dialect(lines, matcher, {});
}

std::optional<PerfDialect> find_loose_perf(std::span<const std::string_view> lines, const NameMatcher& matcher) {
  const std::array<PerfDialect, 7> dialects = {{{.separator = ","},
                                                {.separator = ";"},
                                                {.separator = "\t"},
                                                {.separator = ",", .short_rows = true},
                                                {.separator = ";", .short_rows = true},
                                                {.separator = "|", .short_rows = true},
                                                {.bare_text = true}}};
  for (const PerfDialect& dialect : dialects) {
    const PerfSurvey survey = survey_in_dialect(lines, matcher, dialect);
    if (survey.has_wanted_rows) return survey.dialect;
  }
  return std::nullopt;
}

bool looks_like_metrics_only(std::span<const std::string_view> lines) {
  constexpr std::array<std::string_view, 8> kSigns = {kBlockHeader,       "# started on",   "\"metric-value\"",
                                                      "#           time", "insn per cycle", "GHz",
                                                      " of all ",         "CPUs utilized"};
  return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
    return line.starts_with(" time,") ||
           std::any_of(kSigns.begin(), kSigns.end(), [&](std::string_view sign) { return contains(line, sign); });
  });
}

}  // namespace vp::cone
