#include "platform/report/functions_tables.h"

#include "platform/report/cells.h"

namespace vp {
namespace {

std::string event_count(std::int64_t count) { return with_commas(static_cast<std::uint64_t>(count)); }

std::string signed_count(std::int64_t count) {
  return (count > 0 ? "+" : count < 0 ? "-" : "") + event_count(std::abs(count));
}

double latency_per_read(const Events& events) {
  return events.llc_reads == 0 ? 0 : static_cast<double>(events.read_latency) / static_cast<double>(events.llc_reads);
}

template <typename Number>
std::string growth(Number value, Number reference) {
  return reference == 0 ? kNone : change(100 * (static_cast<double>(value) / static_cast<double>(reference) - 1));
}

}  // namespace

std::vector<Table> functions_tables(const Report& report) {
  const bool names_runs = report.experiment.runs.size() > 1;
  const auto table = [names_runs](const char* subject, std::vector<Table::Column> columns) {
    columns.insert(columns.begin(), {"Function", kLeft, subject});
    if (names_runs) columns.insert(columns.begin(), {"Run", kLeft});
    return Table(std::move(columns));
  };
  Table figures = table("", {{"Calls"},
                             {"Cycles"},
                             {"Loads"},
                             {"L1D", kRight, "misses"},
                             {"LLC", kRight, "reads"},
                             {"Latency", kRight, "per read"},
                             {"DRAM", kRight, "reads"}});
  Table errors = table("less its true figures", {{"Short", kRight, "calls"},
                                                 {"Cycles"},
                                                 {"Loads"},
                                                 {"L1D", kRight, "misses"},
                                                 {"LLC", kRight, "reads"},
                                                 {"Summed", kRight, "latency"},
                                                 {"DRAM", kRight, "reads"}});
  Table changes = table(
      "over the baseline's truth",
      {{"Cycles"}, {"Loads"}, {"L1D", kRight, "misses"}, {"LLC", kRight, "reads"}, {"Latency", kRight, "per read"}});

  const RunReport* baseline = report.find_run(report.experiment.scenario.baseline);
  for (const RunReport& run : report.runs) {
    for (const std::string& name : run.config.profile.names()) {
      const auto found = run.result.functions.find(name);
      if (found == run.result.functions.end()) continue;
      const auto add = [&](Table& to, std::vector<std::string> cells) {
        cells.insert(cells.begin(), name);
        if (names_runs) cells.insert(cells.begin(), run.name);
        to.add_row(std::move(cells));
      };
      const FunctionResult& function = found->second;
      const Events& events = function.measured.events;
      add(figures, {with_commas(function.measured.calls), event_count(events.cycles), event_count(events.loads),
                    event_count(events.l1d_misses), event_count(events.llc_reads),
                    events.llc_reads == 0 ? kNone : fmt::format("{:.1f}", latency_per_read(events)),
                    event_count(events.dram_reads)});
      std::vector<std::string> error_cells = {with_commas(function.short_calls)};
      for (const EventField& field : kEventFields) error_cells.push_back(signed_count(function.error.*field.member));
      add(errors, std::move(error_cells));

      if (baseline == nullptr || baseline == &run || !baseline->result.functions.contains(name)) continue;
      const Events& before = baseline->result.functions.at(name).truth.events;
      add(changes, {growth(events.cycles, before.cycles), growth(events.loads, before.loads),
                    growth(events.l1d_misses, before.l1d_misses), growth(events.llc_reads, before.llc_reads),
                    growth(latency_per_read(events), latency_per_read(before))});
    }
  }
  return {figures, errors, changes};
}

}  // namespace vp
