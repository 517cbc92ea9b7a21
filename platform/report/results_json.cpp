#include "platform/report/results_json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "analysis/report/verdict_json.h"
#include "platform/report/expectations.h"
#include "platform/report/run_json.h"
#include "platform/report/version.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

struct IgnoreFields {
  template <typename Field>
  void operator()(const char* /*name*/, Field& /*field*/) const {}
};
template <typename T>
constexpr bool kIsRecord = requires(T& record) {
  visit_fields(record, IgnoreFields{});
};
template <typename T>
constexpr bool kIsMap = false;
template <typename T>
constexpr bool kIsMap<std::map<std::string, T>> = true;
template <typename T>
constexpr bool kIsOptional = false;
template <typename T>
constexpr bool kIsOptional<std::optional<T>> = true;
using Cores = decltype(RunResult::cores);

template <typename T>
Json write(T value) {
  Json json;
  if constexpr (kIsRecord<T>) {
    visit_fields(value, [&json](const char* name, const auto& field) { json[name] = write(field); });
  } else if constexpr (kIsOptional<T>) {
    if (value) json = write(*value);
  } else if constexpr (std::is_same_v<T, Cores>) {
    for (const CoreResult& core : value) json.push_back(write(core));
  } else if constexpr (kIsMap<T>) {
    json = Json::object();
    for (const auto& [name, item] : value) json[name] = write(item);
  } else if constexpr (std::is_same_v<T, FirmwareMetric>) {
    json = value.words.size() == 1 ? Json(value.words.front()) : Json(value.words);
  } else if constexpr (std::is_enum_v<T>) {
    json = to_string(value);
  } else {
    json = std::move(value);
  }
  return json;
}

RunStatus status_named(const std::string& name) {
  for (const RunStatus status : {RunStatus::kFinished, RunStatus::kFailed, RunStatus::kHung, RunStatus::kLimit}) {
    if (to_string(status) == name) return status;
  }
  throw std::logic_error("a result has the unknown status " + name);
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (kIsRecord<T>) {
    visit_fields(value, [&json](const char* name, auto& field) { read(json.at(name), field); });
  } else if constexpr (kIsOptional<T>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (std::is_same_v<T, Cores>) {
    for (std::size_t core = 0; core < value.size(); ++core) read(json.at(core), value.at(core));
  } else if constexpr (kIsMap<T>) {
    for (const auto& item : json.items()) read(item.value(), value[item.key()]);
  } else if constexpr (std::is_same_v<T, FirmwareMetric>) {
    (json.is_array() ? json : Json::array({json})).get_to(value.words);
  } else if constexpr (std::is_same_v<T, RunStatus>) {
    value = status_named(json.get<std::string>());
  } else {
    json.get_to(value);
  }
}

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
  Json json = write(run.result);
  json["slowdown"] = write(run.slowdown);
  json["measured_total"] = measured_total_json(run.result);
  return json;
}

Json comparisons_json(const std::vector<Comparison>& comparisons) {
  Json json = Json::object();
  for (const Comparison& comparison : comparisons) {
    Json figures = Json::object();
    for (const auto& [path, figure] : comparison.figures) {
      figures[path] = {
          {"rtl", write(figure.rtl)}, {"fast", write(figure.fast)}, {"error_percent", write(figure.error_percent())}};
    }
    json[comparison.fast.name] = {{"speed_up", write(comparison.speed_up)},
                                  {"figures", figures},
                                  {"console_differs_from_line", write(comparison.console_differs_from_line)},
                                  {"fast", configured_run_json(comparison.fast)}};
  }
  return json;
}

Json expectation_json(const ExpectationReport& checked) {
  return {{"name", checked.expectation.name},
          {"formula", formula(checked.expectation)},
          {"min", write(checked.expectation.min)},
          {"max", write(checked.expectation.max)},
          {"reference", write(checked.expectation.reference)},
          {"tolerance_percent", write(checked.expectation.tolerance_percent)},
          {"basis", checked.expectation.basis.empty() ? Json() : Json(checked.expectation.basis)},
          {"value", write(checked.value)},
          {"error_percent", write(checked.error_percent())},
          {"outcome", write(checked.verdict)},
          {"reason", checked.reason.empty() ? Json() : Json(checked.reason)}};
}

Json variation_json(const VariationReport& measured) {
  return {{"name", measured.variation.name},
          {"run", measured.variation.run},
          {"over", measured.variation.over},
          {"percent", write(measured.percent)},
          {"published_percent", write(measured.variation.published_percent)},
          {"published_for", measured.variation.published_for}};
}

Json breakdown_json(const BreakdownReport& split) {
  Json delays = Json::object();
  for (const auto& [run, delay] : split.delays) delays[run] = write(delay);
  return {{"name", split.breakdown.name},
          {"over", split.breakdown.over},
          {"delays", delays},
          {"mean_delay", write(split.mean_delay)}};
}

Json validation_json(const ValidationReport& validation) {
  Json json = {{"model", validation.model}, {"run", validation.run}};
  json.update(Json::parse(cone::verdict_json(validation.run + "/counters.csv", validation.verdict)));
  return json;
}

void collect_numbers(const Json& json, const std::string& path, std::map<std::string, double>& numbers) {
  if (json.is_number()) numbers[path] = json.get<double>();
  if (!json.is_structured()) return;
  for (const auto& item : json.items()) {
    const std::string step = json.is_array() ? fmt::format("[{}]", item.key()) : (path.empty() ? "" : ".") + item.key();
    collect_numbers(item.value(), path + step, numbers);
  }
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

std::map<std::string, double> numeric_results(const RunReport& run) {
  std::map<std::string, double> numbers;
  collect_numbers(run_json(run), "", numbers);
  return numbers;
}

std::string encode_result(const RunResult& result) {
  std::string bytes;
  Json::to_cbor(write(result), bytes);
  return bytes;
}

RunResult decode_result(std::string_view bytes) {
  RunResult result;
  read(Json::from_cbor(bytes), result);
  return result;
}

}  // namespace vp
