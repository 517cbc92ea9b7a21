#include <fmt/format.h>

#include "platform/instruments/profile/profile_result.h"
#include "platform/report/cells.h"
#include "platform/report/summary.h"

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

bool has_partial_figures(const RunReport& run) {
  return std::ranges::any_of(functions_of(run.result), [](const auto& named) { return !named.second.partial.empty(); });
}

}  // namespace

std::vector<Table> functions_tables(const Report& report) {
  const bool names_runs = report.experiment.runs.size() > 1;
  const bool marks = std::ranges::any_of(report.runs, has_partial_figures);
  const auto table = [names_runs, marks](const char* subject, std::vector<Table::Column> columns) {
    columns.insert(columns.begin(), {"Function", kLeft, subject});
    if (names_runs) columns.insert(columns.begin(), {"Run", kLeft});
    if (marks) columns.push_back({"* partial", kLeft});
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
  const FunctionResults references = baseline != nullptr ? functions_of(baseline->result) : FunctionResults();
  for (const RunReport& run : report.runs) {
    const FunctionResults functions = functions_of(run.result);
    for (const std::string& name : run.config.part<ProfileConfig>().names()) {
      const auto found = functions.find(name);
      if (found == functions.end()) continue;
      const FunctionResult& function = found->second;
      PartialCauses causes = function.partial;
      // Each cell comes with the figure that it rests on.
      const auto add = [&](Table& to, const std::vector<std::pair<std::string, std::string>>& cells) {
        std::vector<std::string> row = {name};
        if (names_runs) row.insert(row.begin(), run.name);
        bool is_marked = false;
        for (const auto& [figure, text] : cells) {
          is_marked |= is_partial(causes, figure);
          row.push_back(figure == "error" || function.gives(figure) ? text + partial_mark(causes, figure) : kNone);
        }
        if (is_marked) row.push_back(fmt::to_string(fmt::join(causes, " ")));
        to.add_row(std::move(row));
      };
      const Events& events = function.measured.events;
      add(figures, {{"calls", with_commas(function.measured.calls)},
                    {"cycles", event_count(events.cycles)},
                    {"loads", event_count(events.loads)},
                    {"l1d_misses", event_count(events.l1d_misses)},
                    {"llc_reads", event_count(events.llc_reads)},
                    {"read_latency", events.llc_reads == 0 ? kNone : fmt::format("{:.1f}", latency_per_read(events))},
                    {"dram_reads", event_count(events.dram_reads)}});
      std::vector<std::pair<std::string, std::string>> error_cells = {{"calls", with_commas(function.short_calls)}};
      for (const EventField& field : kEventFields)
        error_cells.emplace_back(function.gives(field.name) ? "error" : field.name,
                                 signed_count(function.error.*field.member));
      add(errors, error_cells);

      if (baseline == &run || !references.contains(name)) continue;
      const FunctionResult& reference = references.at(name);
      std::ranges::copy_if(reference.partial, std::inserter(causes, causes.end()),
                           [](const std::string& cause) { return is_partial(PartialCauses{cause}, "truth"); });
      const Events& before = reference.truth.events;
      add(changes, {{"cycles", growth(events.cycles, before.cycles)},
                    {"loads", growth(events.loads, before.loads)},
                    {"l1d_misses", growth(events.l1d_misses, before.l1d_misses)},
                    {"llc_reads", growth(events.llc_reads, before.llc_reads)},
                    {"read_latency", growth(latency_per_read(events), latency_per_read(before))}});
    }
  }
  return {figures, errors, changes};
}

}  // namespace vp
