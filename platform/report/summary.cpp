#include "platform/report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/report/cells.h"
#include "platform/report/report.h"
#include "platform/report/results_json.h"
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
                   expectation.reference ? number(*expectation.reference) : bounds(expectation.min, expectation.max),
                   expectation.basis, change(checked.error_percent()),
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
                   bounds(checked.expectation.min, checked.expectation.max), outcome(checked.verdict)});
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
  for (unsigned core = 0; core < run.result.managers(); ++core) {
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

/// Those that are declared, and have no table of their own.
Table figures_table(const Report& report) {
  Table table({{"Run", kLeft}, {"Figure", kLeft}, {"Value"}, {"Unit", kLeft}});
  for (const RunReport& run : report.runs) {
    std::string label = run.name;
    for (const auto& [figure, path, value] : shown_figures(registry().figures, numeric_results(run)))
      table.add_row({std::exchange(label, ""), figure->label_of(path), number(value), figure->unit});
  }
  return table;
}

/// The main figures that differ from each run's last result in the same folder.
Table changes_table(const Report& report) {
  constexpr double kLeastChange = 0.0005;  // Less is rounded away in the other tables.
  Table table({{"Since last time", kLeft}, {"Figure", kLeft}, {"Was"}, {"Now"}, {"Change"}});
  for (const RunReport& run : report.runs) {
    if (!run.earlier || run.result.reused) continue;
    std::vector<std::vector<std::string>> rows;
    if (run.earlier->status != run.result.status) {
      rows.push_back(
          {"", "status", std::string(to_string(run.earlier->status)), std::string(to_string(run.result.status))});
    }
    const std::map<std::string, double> before = numeric_results({.result = *run.earlier});
    for (const auto& [path, now] : numeric_results(run)) {
      const auto was = before.find(path);
      if (was == before.end() || !is_headline(path, run.config.victim())) continue;
      if (std::abs(now - was->second) <= (path == "measured_cycles" ? 0 : kLeastChange * was->second)) continue;
      rows.insert(path == "measured_cycles" ? rows.begin() : rows.end(),
                  {"", path, number(was->second) + partial_note(is_partial(*run.earlier, path)),
                   number(now) + partial_note(is_partial(run.result, path)),
                   was->second != 0 ? change(100 * (now / was->second - 1)) : kNone});
    }
    if (rows.empty()) rows.push_back({"", "nothing moved"});
    if (const std::string now(fidelity_of(run.config)); !run.earlier_fidelity.empty() && run.earlier_fidelity != now) {
      rows.insert(rows.begin(), {"", "fidelity", run.earlier_fidelity, now});
    }
    rows.front().front() = run.name;
    for (std::vector<std::string>& row : rows) table.add_row(std::move(row));
  }
  return table;
}

/// What firmware and programs declared with VP_METRIC.
Table metrics_table(const Report& report) {
  Table table({{"Run", kLeft}, {"Metric", kLeft}, {"Value", kLeft}});
  for (const RunReport& run : report.runs) {
    std::string label = run.name;
    for (const auto& [name, metric] : run.result.stats.get<std::map<std::string, Json>>("metrics")) {
      const std::vector<std::uint32_t> words(metric.begin(), metric.end());
      table.add_row({std::exchange(label, ""), name, fmt::to_string(fmt::join(words, " "))});
    }
  }
  return table;
}

}  // namespace

std::vector<Table> judgement_tables(const Report& report) {
  return {variations_table(report), references_table(report), expectations_table(report), validations_table(report)};
}

bool is_headline(const std::string& path, unsigned victim) {
  const FigureSpec* figure = find_figure(registry().figures, path);
  return figure != nullptr && figure->is_shown(Shown::kAsHeadline) &&
         (figure->cores != Cores::kVictim || figure->is_of_chosen_core(path, victim));
}

std::string render_tables(const std::vector<Table>& tables) {
  std::string text;
  for (const Table& table : tables) {
    if (const std::string lines = table.render(kSummaryWidth); !lines.empty()) text += '\n' + lines;
  }
  return text;
}

std::string summary(const Report& report) {
  const Scenario& scenario = report.experiment.scenario;
  const bool is_program = scenario.bare_harts != 0;
  std::string text;
  if (is_program) {
    text = program_summary(report);
    if (std::ranges::any_of(report.runs, has_halts))
      text += render_tables({cores_table(report), regulators_table(report)});
  } else {
    text = printable(scenario.name + (scenario.description.empty() ? "" : ": " + scenario.description), kSummaryWidth) +
           '\n' + fidelity_lines(report) +
           render_tables({runs_table(report), cores_table(report), regulators_table(report)});
  }
  const auto any_run_has = [&report](const char* field) {
    return std::ranges::any_of(report.runs,
                               [field](const RunReport& run) { return run.result.stats.tree.contains(field); });
  };
  if (any_run_has("tasks")) text += render_tables({tasks_table(Field::parse(results_json(report), "results.json"))});
  if (any_run_has("hotspots")) {
    constexpr std::size_t kHotspotRows = 8;
    text += render_tables(hotspots_tables(Field::parse(results_json(report), "results.json"), kHotspotRows));
  }
  text += render_tables(functions_tables(report)) + render_tables({metrics_table(report), figures_table(report)});
  if (!is_program) text += render_tables(latency_tables(report)) + render_tables(judgement_tables(report));
  text += render_tables({changes_table(report)});
  if (report.comparisons) text += render_tables(comparison_tables(Field::parse(results_json(report), "results.json")));
  const std::string answers = latency_answers(report);
  return answers.empty() ? text : text + '\n' + answers;
}

}  // namespace vp
