#include "platform/report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "common/text.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/report/cells.h"
#include "platform/report/changes.h"
#include "platform/report/comparison.h"
#include "platform/report/cores_table.h"
#include "platform/report/functions_tables.h"
#include "platform/report/latency_tables.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

std::string status(const RunResult& result) {
  const bool has_code = result.status == RunStatus::kFailed && result.exit_code != 0;
  return fmt::format("{}{}{}", to_string(result.status), has_code ? fmt::format(" (code {})", result.exit_code) : "",
                     result.reused ? " (reused)" : "");
}

Table runs_table(const Report& report) {
  Table table({{"Run", kLeft},
               {"Status", kLeft},
               column_of("measured_cycles"),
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

Table variations_table(const Report& report) {
  const bool any_published = std::ranges::any_of(
      report.variations, [](const VariationReport& one) { return one.variation.published_percent.has_value(); });
  std::vector<Table::Column> columns = {{"Variation", kLeft}, {"Runs", kLeft}, {"Measured"}};
  if (any_published) columns.push_back({"Published", kLeft});
  Table table(columns);
  for (const auto& [variation, measured] : report.variations) {
    std::vector<std::string> row = {variation.name, fmt::format("{} over {}", variation.run, variation.over),
                                    change(measured)};
    if (any_published) row.push_back(change(variation.published_percent));
    if (variation.published_percent && !variation.published_for.empty()) row.back() += ", " + variation.published_for;
    table.add_row(row);
  }
  return table;
}

std::string bounds(const Expectation& expectation) {
  if (!expectation.max) return "at least " + number(expectation.min.value_or(0));
  if (!expectation.min) return "at most " + number(*expectation.max);
  return fmt::format("{} to {}", number(*expectation.min), number(*expectation.max));
}

// A small figure keeps its digits.
std::string two_places(double value) { return std::abs(value) < 0.5 ? number(value) : fmt::format("{:.2f}", value); }

std::string outcome(Verdict verdict) {
  return verdict == Verdict::kFailed ? "FAILED" : std::string(to_string(verdict));
}

Table references_table(const Report& report) {
  Table table({{"Figure", kLeft}, {"Ours"}, {"Reference"}, {"Basis", kLeft}, {"Error"}, {"Within"}, {"Outcome"}});
  for (const ExpectationReport& checked : report.expectations) {
    const Expectation& expectation = checked.expectation;
    if (expectation.basis.empty()) continue;
    table.add_row({expectation.name,
                   checked.value ? two_places(*checked.value) + partial_note(checked.reason == kPartialValue) : kNone,
                   expectation.reference ? number(*expectation.reference) : bounds(expectation), expectation.basis,
                   change(checked.error_percent()),
                   expectation.tolerance_percent ? number(*expectation.tolerance_percent) + '%' : kNone,
                   outcome(checked.verdict)});
  }
  return table;
}

Table expectations_table(const Report& report) {
  Table table({{"Expectation", kLeft}, {"Value"}, {"Bounds"}, {"Outcome"}});
  for (const ExpectationReport& checked : report.expectations) {
    if (!checked.expectation.basis.empty()) continue;
    table.add_row({checked.expectation.name,
                   checked.value ? number(*checked.value) + partial_note(checked.reason == kPartialValue) : kNone,
                   bounds(checked.expectation), outcome(checked.verdict)});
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

std::string describe_forms(const RunConfig& config) {
  const std::string_view fidelity = fidelity_of(config);
  if (fidelity != kMixedFidelity) return std::string(fidelity);
  return fmt::format("{} on rtl, the rest fast", fmt::join(blocks_of(config, Fidelity::kRtl), ", "));
}

std::string fidelity_lines(const Report& report) {
  const std::vector<ResolvedRun>& runs = report.experiment.runs;
  const std::string first = describe_forms(runs.front().config);
  const auto as_first = [&first](const ResolvedRun& run) { return describe_forms(run.config) == first; };
  if (std::ranges::all_of(runs, as_first)) {
    return fmt::format("Fidelity: {}{}\n", first, report.comparisons ? ", compared with fast below" : "");
  }
  std::string lines = "Fidelity:\n";
  for (const ResolvedRun& run : runs) lines += fmt::format("  {}: {}\n", run.name, describe_forms(run.config));
  return lines;
}

bool has_halts(const RunReport& run) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (regulation_of(run.result, core).value_or(Regulation{}).halts != 0) return true;
  }
  return false;
}

std::string program_summary(const Report& report) {
  if (report.runs.empty()) return fmt::format("{}: no result\n", kMainRun);
  const RunReport& run = report.runs.front();
  std::uint64_t instructions = 0;
  for (const CoreResult& core : run.result.cores) instructions += core.whole_run.instructions;
  const bool has_region = run.result.measured_cycles != run.result.cycles;
  return fmt::format("{}: {} after {} cycles{} and {} instructions (fidelity: {})\n", run.name, status(run.result),
                     with_commas(run.result.cycles),
                     has_region ? fmt::format(" ({} measured)", with_commas(run.result.measured_cycles)) : "",
                     with_commas(instructions), describe_forms(run.config));
}

}  // namespace

std::vector<Table> judgement_tables(const Report& report) {
  return {variations_table(report), references_table(report), expectations_table(report), validations_table(report)};
}

std::string summary(const Report& report) {
  const Scenario& scenario = report.experiment.scenario;
  std::vector<Table> tables = functions_tables(report);
  tables.push_back(metrics_table(report));
  tables.push_back(figures_table(report));
  std::string text;
  if (scenario.bare_harts != 0) {
    text = program_summary(report);
    if (std::ranges::any_of(report.runs, has_halts)) tables.insert(tables.begin(), regulators_table(report));
  } else {
    text = printable(scenario.name + (scenario.description.empty() ? "" : ": " + scenario.description), kSummaryWidth) +
           '\n' + fidelity_lines(report);
    const std::vector<Table> cores = cores_tables(report);
    tables.insert(tables.begin(), cores.begin(), cores.end());
    tables.insert(tables.begin(), runs_table(report));
    const std::vector<Table> latencies = latency_tables(report);
    tables.insert(tables.end(), latencies.begin(), latencies.end());
    std::ranges::move(judgement_tables(report), std::back_inserter(tables));
  }
  tables.push_back(changes_table(report));
  std::ranges::move(comparison_tables(report), std::back_inserter(tables));
  for (const Table& table : tables) {
    const std::string lines = table.render(kSummaryWidth);
    if (!lines.empty()) text += '\n' + lines;
  }
  if (const std::string answers = latency_answers(report); !answers.empty()) text += '\n' + answers;
  return text;
}

}  // namespace vp
