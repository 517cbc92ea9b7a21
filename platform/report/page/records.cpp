#include <fmt/format.h>

#include <charconv>
#include <fstream>

#include "common/csv.h"
#include "common/text.h"
#include "platform/report/page/results_folder.h"
#include "platform/report/page/sections.h"

// The rows of the firmware's VP_RECORDs: a chart for each field.

namespace vp::page {
namespace {

/// The cycle, and then the fields.
using RecordRow = std::vector<std::int64_t>;

/// Empty unless the line is so many integers.
RecordRow parse_record_row(std::string_view line, std::size_t columns) {
  RecordRow row;
  std::vector<std::string_view> cells;
  row.reserve(columns);
  cells.reserve(columns);
  split_cells(line, ',', cells);
  for (const std::string_view cell : cells) {
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), row.emplace_back());
    if (error != std::errc() || end != cell.end()) return {};
  }
  return row.size() == columns && row.front() >= 0 ? row : RecordRow();
}

/// Empty if `by_core`, and a row's `core` is none.
std::optional<std::vector<RecordField>> bin_record(const std::filesystem::path& file, Cycle end, bool by_core) {
  std::ifstream bytes(file);
  LineReader lines(bytes, file);
  const std::string header(lines.next().value_or(""));
  std::vector<std::string_view> names;
  split_cells(header, ',', names);
  const auto core_column = static_cast<std::size_t>(std::ranges::find(names, "core") - names.begin());
  by_core &= core_column < names.size() && names.size() > 2;

  std::vector<RecordField> fields;
  fields.reserve(names.size());
  for (const std::string_view name : names) fields.push_back({file.stem(), std::string(name)});
  const auto hold = [&fields](std::optional<unsigned> core, const RecordRow& row, Cycle until) {
    for (std::size_t column = 1; column < row.size(); ++column)
      fields[column].series[core].add(row.front(), until, static_cast<double>(row[column]));
  };
  std::map<std::optional<unsigned>, RecordRow> last_rows;
  while (const std::optional<std::string_view> line = lines.next()) {
    RecordRow row = parse_record_row(*line, names.size());
    if (row.empty()) lines.fail({}, "the row is not " + counted(names.size(), "whole number"), kWriteAgain);
    if (by_core && (row[core_column] < 0 || row[core_column] >= VP_MAX_CORES)) return std::nullopt;
    const auto core = by_core ? std::optional<unsigned>(row[core_column]) : std::nullopt;
    const Cycle cycle = row.front();
    end = std::max(end, cycle + 1);
    hold(core, std::exchange(last_rows[core], std::move(row)), cycle);
  }
  for (const auto& [core, row] : last_rows) hold(core, row, end);
  if (by_core) fields[core_column].series.clear();
  std::erase_if(fields, [](const RecordField& field) { return field.series.empty(); });
  return fields;
}

Chart record_chart(const RecordField& field) {
  Chart chart{.title = fmt::format("{}: {}", field.record, field.name), .x = {"Time", "PE cycles"}, .y = {field.name}};
  for (const auto& [core, binned] : field.series) {
    chart.bins = bins_of(binned);
    Series& series = chart.series.emplace_back(steps_of(binned));
    series.name = core ? fmt::format("Core {}", *core) : field.name;
    series.colour = html::nth_colour(core.value_or(0));
  }
  return chart;
}

Html records_of(const Run& run) {
  constexpr std::size_t kMostCharts = 12;
  Html figures;
  std::vector<std::string> left_out;
  for (std::size_t index = 0; index < run.records.size(); ++index) {
    const RecordField& field = run.records[index];
    if (index < kMostCharts) {
      figures += html::figure(record_chart(field));
    } else if (left_out.empty() || left_out.back() != field.record + ".csv") {
      left_out.push_back(field.record + ".csv");
    }
  }
  if (left_out.empty()) return html::grid(figures);
  return html::grid(figures) +
         html::note(fmt::format("There is no room for {} in {}.",
                                counted(run.records.size() - kMostCharts, "more field"), fmt::join(left_out, ", ")));
}

}  // namespace

std::vector<RecordField> read_record(const std::filesystem::path& file, Cycle end) {
  std::optional<std::vector<RecordField>> fields = bin_record(file, end, true);
  return fields ? std::move(*fields) : *bin_record(file, end, false);
}

Html records(const ResultsFolder& folder) {
  return for_each_run(folder, "The rows of each VP_RECORD of the firmware. A value holds until the next row.",
                      records_of);
}

}  // namespace vp::page
