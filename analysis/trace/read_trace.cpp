#include "analysis/trace/read_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "analysis/trace/gem5_reader.h"
#include "analysis/trace/perf_reader.h"
#include "analysis/trace/table_reader.h"
#include "common/input_error.h"
#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"

namespace vp::cone {
namespace {

/// What the start of a file shows, in case all of it turns out to hold no counts.
struct FirstImpression {
  bool blank = true;
  bool binary = false;
  bool metrics_only = false;
  std::vector<std::string> columns{};
};

FirstImpression first_impression(const std::vector<std::string_view>& lines) {
  return {.blank = std::all_of(lines.begin(), lines.end(), [](std::string_view line) { return trim(line).empty(); }),
          .binary = std::any_of(lines.begin(), lines.end(),
                                [](std::string_view line) {
                                  return contains(line, {"\0", 1});
                                }),
          .metrics_only = looks_like_metrics_only(lines),
          .columns = guess_columns(lines)};
}

[[noreturn]] void refuse_trace(const FirstImpression& seen, const LineReader& lines, const NameMatcher& matcher) {
  if (seen.blank) {
    lines.fail_file("the file is empty", "perf stat writes to standard error, so save its output with -o FILE");
  }
  if (seen.binary) lines.fail_as_binary();
  if (seen.metrics_only) {
    lines.fail_file("this looks like output of perf, but holds no counts",
                    "--metric-only leaves them out; run perf stat without it");
  }
  if (!seen.columns.empty()) matcher.fail_none_found(seen.columns);
  throw NoCounters("this is not the output of perf stat or gem5, nor a table with a header that names a counter",
                   {.where = lines.name(),
                    .notes = {"the model's counters are: " + name_list(matcher.counters())},
                    .hint = "a table needs a header, and then a row of counts for each sample"});
}

Workloads single_workload(const SampleSink& sink) {
  return {.column = std::nullopt, .sink_for = [&sink](const std::string&) { return SampleSink(std::cref(sink)); }};
}

}  // namespace

std::vector<TraceInfo> read_workloads(std::istream& bytes, const std::string& name,
                                      const std::vector<std::string>& counters, const EventMap& map,
                                      const Workloads& workloads) {
  // A header at the end of one preview is seen again, with its rows, at the start of the next.
  constexpr std::size_t kLinesSeenAgain = 64;
  const NameMatcher matcher(counters, map, name);
  LineReader lines(bytes, name);
  const auto only_sink = [&](const char* program) {
    if (!workloads.column) return workloads.sink_for("");
    lines.fail_file(fmt::format("--by needs a table, but this is the output of {}", program),
                    "leave out --by, and give each workload a file of its own");
  };
  const auto as_perf = [&](const PerfDialect& dialect) {
    return std::vector{read_perf(lines, dialect, matcher, only_sink("perf"))};
  };
  std::optional<FirstImpression> seen;
  for (;;) {
    const std::vector<std::string_view> preview = lines.preview();
    if (std::ranges::any_of(preview, begins_gem5_dump)) return {read_gem5(lines, matcher, only_sink("gem5"))};
    const bool is_all = lines.previewed_all() && lines.number() == 0;
    const PerfSurvey perf = survey_perf(preview, matcher);
    if (perf.has_wanted_rows) return as_perf(perf.dialect);
    const std::optional<TableLayout> table = find_table(preview, matcher);
    if (table && table->has_counts) return read_table(lines, *table, matcher, workloads);
    if (perf.has_rows) return as_perf(perf.dialect);
    // Rows without a header cannot be told from a program's output if perf's own might yet follow.
    const std::optional<PerfDialect> loose = lines.number() == 0 ? find_loose_perf(preview, matcher) : std::nullopt;
    if (loose && (is_all || !loose->bare_text)) return as_perf(*loose);
    if (table) return read_table(lines, *table, matcher, workloads);

    if (!seen) seen = first_impression(preview);
    if (lines.previewed_all()) refuse_trace(*seen, lines, matcher);
    lines.skip(preview.size() - std::min(kLinesSeenAgain, preview.size() / 2));
  }
}

std::vector<TraceInfo> read_workloads(const std::filesystem::path& path, const std::vector<std::string>& counters,
                                      const EventMap& map, const Workloads& workloads) {
  std::ifstream file = open_to_read(path);
  return read_workloads(file, path.string(), counters, map, workloads);
}

TraceInfo read_trace(const std::filesystem::path& path, const std::vector<std::string>& counters, const EventMap& map,
                     const SampleSink& sink) {
  return read_workloads(path, counters, map, single_workload(sink)).front();
}

TraceInfo read_trace(std::istream& bytes, const std::string& name, const std::vector<std::string>& counters,
                     const EventMap& map, const SampleSink& sink) {
  return read_workloads(bytes, name, counters, map, single_workload(sink)).front();
}

}  // namespace vp::cone
