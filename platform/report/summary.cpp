#include "platform/report/summary.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "common/text.h"
#include "platform/report/table.h"

namespace vp {
namespace {

constexpr Table::Align kLeft = Table::Align::kLeft;
constexpr Table::Align kRight = Table::Align::kRight;
constexpr const char* kNone = "-";

std::string percent(double value) { return fmt::format("{:.1f}%", value); }
std::string change(std::optional<double> value) { return value ? fmt::format("{:+.1f}%", *value) : kNone; }

std::string number(double value) {
  const bool whole = value >= 0 && value < 0x1p63 && (value == std::trunc(value) || value >= 1e5);
  return whole ? with_commas(static_cast<std::uint64_t>(std::llround(value))) : fmt::format("{:.5g}", value);
}

std::string status(const RunResult& result) {
  if (result.status == RunStatus::kFailed && result.exit_code != 0)
    return fmt::format("failed (code {})", result.exit_code);
  return std::string(to_string(result.status));
}

Table runs_table(const Report& report) {
  Table table({{"Run", kLeft},
               {"Status", kLeft},
               {"Measured", kRight, "cycles"},
               {"Slowdown"},
               {"Victim's mean", kRight, "read latency"},
               {"Victim's worst", kRight, "read latency"}});
  for (const ResolvedRun& selected : report.experiment.runs) {
    const RunReport* run = report.find_run(selected.name);
    if (run == nullptr) {
      table.add_row({selected.name, "no result"});
      continue;
    }
    const CoreTally& tally = run->result.cores.at(run->config.victim()).measured;
    const bool has_reads = tally.worst_read_latency != 0;
    table.add_row({run->name, status(run->result), with_commas(run->result.measured_cycles),
                   run->slowdown ? fmt::format("{:.3f}x", *run->slowdown) : kNone,
                   has_reads ? fmt::format("{:.1f}", tally.mean_read_latency) : kNone,
                   has_reads ? with_commas(tally.worst_read_latency) : kNone});
  }
  return table;
}

std::vector<std::string> core_row(const RunReport& run, std::size_t index) {
  const CoreResult& core = run.result.cores.at(index);
  const CoreConfig& config = run.config.cores.at(index);
  const auto cycles = static_cast<double>(run.result.measured_cycles);
  const std::optional<Regulation>& regulation = core.regulation;
  return {run.name,
          fmt::format("{} {}", index, std::filesystem::path(config.program).filename().string()),
          percent(core.bandwidth_percent),
          regulation ? percent(config.share) : kNone,
          regulation ? percent(100 * regulation->budget_used) : kNone,
          cycles > 0 ? percent(100 * static_cast<double>(core.measured.halted_cycles) / cycles) : kNone,
          regulation ? number(static_cast<double>(regulation->deepest_debt)) : kNone,
          regulation && regulation->halts != 0 ? with_commas(regulation->worst_halt_delay) : kNone};
}

Table cores_table(const Report& report) {
  Table table({{"Run", kLeft},
               {"Core", kLeft},
               {"Bandwidth", kRight, "of peak"},
               {"Budget", kRight, "of peak"},
               {"Budget", kRight, "used"},
               {"Time", kRight, "halted"},
               {"Deepest debt", kRight, "tokens"},
               {"Worst halt", kRight, "delay, cycles"}});
  for (const RunReport& run : report.runs) {
    bool named = false;
    for (std::size_t core = 0; core < run.config.cores.size(); ++core) {
      if (run.config.cores.at(core).program == kIdleProgram) continue;
      std::vector<std::string> row = core_row(run, core);
      if (std::exchange(named, true)) row.front().clear();
      table.add_row(std::move(row));
    }
  }
  return table;
}

Table variations_table(const Report& report) {
  Table table({{"Variation", kLeft}, {"Runs", kLeft}, {"Measured"}, {"Published"}});
  for (const auto& [variation, measured] : report.variations) {
    table.add_row({variation.name, fmt::format("{} over {}", variation.run, variation.over), change(measured),
                   change(variation.published_percent)});
  }
  return table;
}

std::string bounds(const Expectation& expectation) {
  if (!expectation.max) return "at least " + number(expectation.min.value_or(0));
  if (!expectation.min) return "at most " + number(*expectation.max);
  return fmt::format("{} to {}", number(*expectation.min), number(*expectation.max));
}

Table expectations_table(const Report& report) {
  Table table({{"Expectation", kLeft}, {"Value"}, {"Bounds"}, {"Outcome"}});
  for (const ExpectationReport& checked : report.expectations) {
    table.add_row({checked.expectation.name, checked.value ? number(*checked.value) : kNone,
                   bounds(checked.expectation),
                   checked.verdict == Verdict::kFailed ? "FAILED" : std::string(to_string(checked.verdict))});
  }
  return table;
}

Table validations_table(const Report& report) {
  Table table({{"Model", kLeft}, {"Run", kLeft}, {"Samples"}, {"Verdict", kLeft}, {"Worst violation", kLeft}});
  for (const auto& validation : report.validations) {
    const cone::Verdict& verdict = validation.verdict;
    table.add_row({validation.model, validation.run, with_commas(verdict.samples),
                   validation.refuted() ? "REFUTED" : std::string(cone::to_string(verdict.outcome)),
                   verdict.violations.empty() ? kNone : verdict.violations.front().text});
  }
  return table;
}

std::string program_summary(const Report& report) {
  if (report.runs.empty()) return fmt::format("{}: no result\n", kMainRun);
  const RunReport& run = report.runs.front();
  std::uint64_t instructions = 0;
  for (const CoreResult& core : run.result.cores) instructions += core.whole_run.instructions;
  const bool has_region = run.result.measured_cycles != run.result.cycles;
  return fmt::format("{}: {} after {} cycles{} and {} instructions\n", run.name, status(run.result),
                     with_commas(run.result.cycles),
                     has_region ? fmt::format(" ({} measured)", with_commas(run.result.measured_cycles)) : "",
                     with_commas(instructions));
}

}  // namespace

std::string summary(const Report& report) {
  const Scenario& scenario = report.experiment.scenario;
  if (scenario.bare_harts != 0) return program_summary(report);

  const std::string title = scenario.name + (scenario.description.empty() ? "" : ": " + scenario.description);
  std::string text = printable(title, kSummaryWidth) + '\n';
  for (const Table& table : {runs_table(report), cores_table(report), variations_table(report),
                             expectations_table(report), validations_table(report)}) {
    const std::string lines = table.render(kSummaryWidth);
    if (!lines.empty()) text += '\n' + lines;
  }
  return text;
}

}  // namespace vp
