#include <fmt/format.h>

#include "platform/board/decode.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/report/cells.h"
#include "platform/report/results_json.h"
#include "platform/report/summary.h"
#include "platform/scenario/fidelity.h"

namespace vp::board {
namespace {

/// Null stays null.
Json only(const Json& object, std::initializer_list<const char*> fields) {
  if (object.is_null()) return object;
  Json kept = Json::object();
  for (const char* field : fields) kept[field] = object.at(field);
  return kept;
}

Json core_json(const Json& all, bool has_requests) {
  const std::initializer_list<const char*> requests = {"llc_reads", "llc_writes", "mem_reads", "mem_writes"};
  Json core = has_requests ? only(all, requests) : Json::object();
  core["regulation"] =
      only(all["regulation"], {"budget", "halts", "deepest_debt", "overshoot", "measured_overshoot", "missed_periods"});
  core["periods"] = all["periods"];
  if (!has_requests) return core;
  core["measured"] = only(all["measured"], requests);
  core["bandwidth_percent"] = all["bandwidth_percent"];
  if (!all["regulation"].is_null()) core["regulation"]["budget_used"] = all["regulation"]["budget_used"];
  return core;
}

/// A simulated run's object, less what only a simulator sees.
Json run_json(const BoardRun& run, const RunReport& report) {
  const Json all = configured_run_json(report);
  const bool has_requests = run.description.counts_requests;
  Json json =
      only(all, {"status", "exit_code", "cycles", "measured_cycles", "slowdown", "diagnosis", "warnings", "metrics"});
  json["complete"] = run.is_complete;
  for (const Json& core : all["cores"]) json["cores"].push_back(core_json(core, has_requests));
  if (run.is_published_log) {
    json.erase("exit_code");
    json["cores"][0]["regulation"].erase("missed_periods");
    for (unsigned core = 1; core < VP_BOARD_CORES; ++core) json["cores"][core] = Json::object();
  } else if (has_requests) {
    json["measured_total"] = all["measured_total"];
  }
  json["firmware"] = only(all["firmware"], {"ispm_bytes", "dspm_bytes", "lost_log_entries", "records"});
  json["profile"] = only(all["profile"], {"core", "passes"});
  json["functions"] = all["functions"];
  for (Json& function : json["functions"]) {
    for (const char* field : {"truth", "error", "worst_call_error"}) function.erase(field);
  }
  json["fidelity"] = kBoardFidelity;
  json["victim"] = run.description.victim;
  json["config"] = Json::parse(run.description.config);
  return json;
}

void skip_what_is_not_measured(Report& report, const Json& runs) {
  for (ExpectationReport& checked : report.expectations) {
    for (const Metric& metric : checked.expectation.metrics()) {
      if (runs.contains(metric.run) && runs[metric.run].contains(json_pointer_of(metric.path))) continue;
      checked.verdict = Verdict::kSkipped;
      checked.value.reset();
      checked.reason = runs.contains(metric.run) ? "the board did not give " + metric.path
                                                 : fmt::format("there is no dump of run '{}'", metric.run);
    }
  }
}

Table board_runs_table(const std::vector<BoardRun>& runs, const Report& report) {
  Table table({{"Run", kLeft}, {"Status", kLeft}, {"Logs", kLeft}, column_of("measured_cycles"), {"Slowdown"}});
  for (const BoardRun& run : runs) {
    const std::optional<double> slowdown = report.find_run(run.name)->slowdown;
    table.add_row({run.name, std::string(to_string(run.result.status)), run.is_complete ? "complete" : "INCOMPLETE",
                   with_commas(run.result.measured_cycles), slowdown ? fmt::format("{:.3f}x", *slowdown) : kNone});
  }
  return table;
}

Table board_cores_table(const std::vector<BoardRun>& runs) {
  Table table({{"Run", kLeft},
               {"Core"},
               {"Bandwidth", kRight, "of peak"},
               {"Budget", kRight, "used"},
               {"Halts"},
               {"Deepest debt", kRight, "tokens"}});
  for (const BoardRun& run : runs) {
    std::string name = run.name;
    for (unsigned index = 0; index < VP_BOARD_CORES; ++index) {
      const CoreResult& core = run.result.cores[index];
      if (core.measured.llc_reads == 0) continue;
      const std::optional<Regulation> regulation = regulation_of(run.result, index);
      table.add_row({std::exchange(name, {}), std::to_string(index), percent(bandwidth_of(run.result, index)),
                     regulation ? percent(100 * *regulation->budget_used) : kNone,
                     regulation ? with_commas(regulation->halts) : kNone,
                     regulation ? with_commas(*regulation->deepest_debt) : kNone});
    }
  }
  return table;
}

std::string board_summary(const std::vector<BoardRun>& runs, const Report& report) {
  return fmt::format("{}\nFidelity: {}\n", printable(report.experiment.scenario.name, kSummaryWidth), kBoardFidelity) +
         render_tables({board_runs_table(runs, report), board_cores_table(runs), functions_tables(report).front()}) +
         render_tables(judgement_tables(report));
}

}  // namespace

BoardResults board_results(const std::vector<BoardRun>& runs, const std::string& command) {
  const Description& first = runs.front().description;
  Experiment experiment{{.name = first.scenario,
                         .description = first.scenario_description,
                         .baseline = first.baseline,
                         .expectations = first.expectations,
                         .variations = first.variations}};
  RunOutcomes outcomes;
  for (const BoardRun& run : runs) {
    RunConfig& config = experiment.runs.emplace_back(ResolvedRun{run.name}).config;
    for (const auto& [name, function] : functions_of(run.result))
      config.part<ProfileConfig>().functions.push_back(name);
    outcomes.results[run.name] = run.result;
  }
  BoardResults results{make_report(std::move(experiment), outcomes)};
  Report& report = results.report;
  report.command = command;

  Json measured = Json::object();
  for (const BoardRun& run : runs) measured[run.name] = run_json(run, *report.find_run(run.name));
  skip_what_is_not_measured(report, measured);
  Json json = Json::parse(results_json(report));
  json["fidelity"] = kBoardFidelity;
  json["config"] = Json::parse(first.config);
  json["runs"] = measured;
  results.json = json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
  results.summary = board_summary(runs, report);
  return results;
}

}  // namespace vp::board
