#include "platform/report/results_json.h"

#include <fmt/core.h>

#include "analysis/report/verdict_json.h"
#include "platform/report/declared_figures.h"
#include "platform/report/expectations.h"
#include "platform/report/run_json.h"
#include "platform/report/version.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

constexpr int kFormat = 1;

Json measured_total_json(const RunResult& result) {
  const auto sum = [&result](std::uint64_t CoreTally::*requests) {
    std::uint64_t total = 0;
    for (const CoreResult& core : result.cores) total += core.measured.*requests;
    return total;
  };
  return {{"llc_reads", sum(&CoreTally::llc_reads)},
          {"llc_writes", sum(&CoreTally::llc_writes)},
          {"mem_reads", sum(&CoreTally::mem_reads)},
          {"mem_writes", sum(&CoreTally::mem_writes)}};
}

Json run_json(const RunReport& run) {
  Json json = run.result;
  json["slowdown"] = run.slowdown;
  json["measured_total"] = measured_total_json(run.result);
  return json;
}

Json comparisons_json(const std::vector<Comparison>& comparisons) {
  Json json = Json::object();
  for (const Comparison& comparison : comparisons) {
    Json figures = Json::object();
    for (const auto& [path, figure] : comparison.figures) {
      figures[path] = {{"rtl", figure.rtl}, {"fast", figure.fast}, {"error_percent", figure.error_percent()}};
    }
    json[comparison.fast.name] = {{"speed_up", comparison.speed_up},
                                  {"figures", figures},
                                  {"console_differs_from_line", comparison.console_differs_from_line},
                                  {"fast", configured_run_json(comparison.fast)}};
  }
  return json;
}

Json expectation_json(const ExpectationReport& checked) {
  return {{"name", checked.expectation.name},
          {"formula", formula(checked.expectation)},
          {"min", checked.expectation.min},
          {"max", checked.expectation.max},
          {"reference", checked.expectation.reference},
          {"tolerance_percent", checked.expectation.tolerance_percent},
          {"basis", checked.expectation.basis.empty() ? Json() : Json(checked.expectation.basis)},
          {"value", checked.value},
          {"error_percent", checked.error_percent()},
          {"outcome", to_string(checked.verdict)},
          {"reason", checked.reason.empty() ? Json() : Json(checked.reason)}};
}

Json variation_json(const VariationReport& measured) {
  return {{"name", measured.variation.name},
          {"run", measured.variation.run},
          {"over", measured.variation.over},
          {"percent", measured.percent},
          {"published_percent", measured.variation.published_percent},
          {"published_for", measured.variation.published_for}};
}

Json breakdown_json(const BreakdownReport& split) {
  Json delays = Json::object();
  for (const auto& [run, delay] : split.delays) delays[run] = delay;
  return {{"name", split.breakdown.name},
          {"over", split.breakdown.over},
          {"delays", delays},
          {"mean_delay", split.mean_delay}};
}

Json validation_json(const ValidationReport& validation) {
  Json json = {{"model", validation.model}, {"run", validation.run}};
  json.update(Json::parse(cone::verdict_json(validation.run + "/counters.csv", validation.verdict)));
  return json;
}

}  // namespace

Json config_json(const RunConfig& config) {
  Json json;
  for (const auto& [name, value] : key_values(config)) {
    json[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return json;
}

Json configured_run_json(const RunReport& run) {
  Json json = run_json(run);
  json["fidelity"] = fidelity_of(run.config);
  json["victim"] = run.config.victim();
  json["config"] = config_json(run.config);
  return json;
}

std::string results_json(const Report& report) {
  const Scenario& scenario = report.experiment.scenario;
  Json json = {{"format", kFormat},
               {"version", version()},
               {"scenario", scenario.name},
               {"description", scenario.description},
               {"command", report.command},
               {"fidelity", report.fidelity()},
               {"harts", scenario.bare_harts == 0 ? Json() : Json(scenario.bare_harts)},
               {"baseline", scenario.baseline},
               {"config", config_json(report.experiment.base)},
               {kDeclaredFigures, declarations_json(registry().figures)},
               {"runs", Json::object()},
               {"faults", Json(report.faults)},
               {"variations", Json::array()},
               {"breakdowns", Json::array()},
               {"expectations", Json::array()},
               {"validations", Json::array()},
               {"comparison", report.comparisons ? comparisons_json(*report.comparisons) : Json()}};
  for (const RunReport& run : report.runs) json["runs"][run.name] = configured_run_json(run);
  for (const VariationReport& measured : report.variations) json["variations"].push_back(variation_json(measured));
  for (const BreakdownReport& split : report.breakdowns) json["breakdowns"].push_back(breakdown_json(split));
  for (const ExpectationReport& checked : report.expectations)
    json["expectations"].push_back(expectation_json(checked));
  for (const ValidationReport& validation : report.validations)
    json["validations"].push_back(validation_json(validation));
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

std::map<std::string, double> numeric_results(const RunReport& run) { return numbers_in(run_json(run)); }

std::string encode_result(const RunResult& result) {
  std::string bytes;
  Json::to_cbor(Json(result), bytes);
  return bytes;
}

RunResult decode_result(std::string_view bytes) { return Json::from_cbor(bytes).get<RunResult>(); }

}  // namespace vp
