#include "platform/report/results_json.h"

#include <algorithm>
#include <array>

#include "analysis/report/verdict_json.h"
#include "common/data_dir.h"
#include "platform/instruments/profile/partial.h"
#include "platform/report/report.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

Json run_json(const RunReport& run) {
  Json json = run.result;
  json["slowdown"] = run.slowdown;
  for (const std::string kind : {"llc_reads", "llc_writes", "mem_reads", "mem_writes"}) {
    std::uint64_t total = 0;
    for (const Json& core : json["cores"]) total += core["measured"][kind].get<std::uint64_t>();
    json["measured_total"][kind] = total;
  }
  return json;
}

template <typename Item>
Json list_of(const std::vector<Item>& items, Json (*json_of)(const Item&)) {
  Json list = Json::array();
  std::ranges::transform(items, std::back_inserter(list), json_of);
  return list;
}

Json comparison_json(const RunReport& rtl, const Comparison& comparison) {
  std::map<std::string, std::array<std::optional<double>, 2>> both;
  for (const auto& [path, value] : numeric_results(rtl)) both[path].front() = value;
  for (const auto& [path, value] : numeric_results(comparison.fast)) both[path].back() = value;
  both.erase("host_seconds");
  Json figures = Json::object();
  for (const auto& [path, values] : both) {
    figures[path] = {{"rtl", values[0]}, {"fast", values[1]}, {"error_percent", percent_over(values[1], values[0])}};
  }
  const double seconds = comparison.fast.result.host_seconds;
  return {{"speed_up", seconds > 0 ? Json(rtl.result.host_seconds / seconds) : Json()},
          {"figures", figures},
          {"console_differs_from_line", comparison.console_differs_from_line},
          {"fast", configured_run_json(comparison.fast)}};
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

// In the order of the enumerations.
constexpr std::array kDirections = {"higher", "lower", "either"};
constexpr std::array kChosenCores = {"all", "victim", "others"};

template <typename Enum>
std::optional<Enum> named(const Field& field, const std::array<const char*, 3>& names) {
  if (!field) return std::nullopt;
  const auto* found = std::ranges::find(names, field.text());
  if (found == names.end()) field.refuse("is no word that this version knows");
  return static_cast<Enum>(found - names.begin());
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
  Json json = {{"format", kResultsFormat},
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
               {"variations", list_of(report.variations, variation_json)},
               {"breakdowns", list_of(report.breakdowns, breakdown_json)},
               {"expectations", list_of(report.expectations, expectation_json)},
               {"validations", list_of(report.validations, validation_json)},
               {"comparison", report.comparisons ? Json::object() : Json()}};
  for (const RunReport& run : report.runs) json["runs"][run.name] = configured_run_json(run);
  for (const Comparison& twin : report.comparisons.value_or(std::vector<Comparison>()))
    json["comparison"][twin.fast.name] = comparison_json(*report.find_run(twin.fast.name), twin);
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

std::map<std::string, double> numeric_results(const RunReport& run) { return numbers_in(run_json(run)); }

unsigned victim_of(const Field& run) {
  return static_cast<unsigned>(std::clamp<double>(run["victim"].number().value_or(0), 0, VP_MAX_CORES - 1));
}

bool is_partial(const Field& run, std::string_view path) {
  return path.starts_with("functions.") &&
         std::ranges::any_of(run["functions"].members(), [path](const Field& function) {
           return is_partial(function.key(), function["partial"].words(), path);
         });
}

std::string encode_result(const RunResult& result) {
  std::string bytes;
  Json::to_cbor(Json(result), bytes);
  return bytes;
}

RunResult decode_result(std::string_view bytes) { return Json::from_cbor(bytes).get<RunResult>(); }

Json declarations_json(std::span<const FigureSpec> declared) {
  Json json = Json::object();
  for (const FigureSpec& figure : declared) {
    if (!figure.is_shown(Shown::kEverywhere)) continue;
    json[figure.path] = {{"label", figure.label},
                         {"unit", figure.unit},
                         {"worse", figure.worse ? Json(kDirections.at(static_cast<int>(*figure.worse))) : Json()},
                         {"cores", kChosenCores.at(static_cast<int>(figure.cores))},
                         {"harmless_up_to", figure.harmless_up_to}};
  }
  return json;
}

std::vector<FigureSpec> read_declarations(const Field& root) {
  std::vector<FigureSpec> declared;
  for (const Field& figure : root[kDeclaredFigures].members()) {
    declared.push_back({.path = figure.key(),
                        .label = figure["label"].text(),
                        .unit = figure["unit"].text(),
                        .worse = named<Worse>(figure["worse"], kDirections),
                        .cores = named<Cores>(figure["cores"], kChosenCores).value_or(Cores::kAll),
                        .harmless_up_to = figure["harmless_up_to"].number()});
  }
  return declared;
}

}  // namespace vp
