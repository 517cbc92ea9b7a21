#include "platform/board/description.h"

#include <cstring>

#include "common/json.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"

namespace vp {

VP_JSON_FIELDS(Variation, name, run, over, published_percent)
VP_JSON_FIELDS(Metric, run, path)
// Older dumps have no subtrahend.
struct StoredExpectation : Expectation {};
VP_JSON_FIELDS(StoredExpectation, name, value, divisor, min, max, reference, tolerance_percent, basis)

void to_json(Json& json, const Expectation& expectation) {
  json = StoredExpectation{expectation};
  if (expectation.subtrahend) json["subtrahend"] = *expectation.subtrahend;
}

void from_json(const Json& json, Expectation& expectation) {
  expectation = json.get<StoredExpectation>();
  if (json.contains("subtrahend")) expectation.subtrahend = json["subtrahend"].get<Metric>();
}

VP_JSON_FIELDS(RegulatorConfig, period, window, peak_hit_rate, weight_llc_read, weight_llc_write, weight_mem_read,
               weight_mem_write)
VP_JSON_FIELDS(FirmwareSize, ispm_bytes, dspm_bytes)
VP_JSON_FIELDS(FunctionShape::Routine, loops_to_entry, shares_code, reaches)
VP_JSON_FIELDS(FunctionShape::Point, pc, role, routine, target)

void to_json(Json& json, const FunctionShape& shape) {
  json = {{"name", shape.name}, {"routines", shape.routines}, {"points", shape.points}, {"clones", shape.clones}};
  if (!shape.inlined_at.empty()) json["inlined_at"] = shape.inlined_at;
}

void from_json(const Json& json, FunctionShape& shape) {
  shape = {json.at("name"), json.at("routines"), json.at("points"), json.at("clones"),
           json.value("inlined_at", std::vector<std::string>())};
}

VP_JSON_FIELDS(ProfilePlan::Function, shape, passes)
VP_JSON_FIELDS(ProfilePlan, core, method, functions, passes)

namespace board {

// A change that older dumps would not survive needs a new VP_DUMP_FORMAT.
VP_JSON_FIELDS(Description, scenario, scenario_description, baseline, variations, expectations, run, config, victim,
               regulator, budgets, counts_requests, has_recorder, records_polls, sampled_counters, firmware, metrics,
               log_formats, strings, profile)

Description describe(const Scenario& scenario, const ResolvedRun& run) {
  Json config = config_json(run.config);
  for (const Key& key : all_keys()) {
    if (chooses_fidelity(key)) config.erase(key.name);
  }
  Description description{.scenario = scenario.name,
                          .scenario_description = scenario.description,
                          .baseline = scenario.baseline,
                          .variations = scenario.variations,
                          .expectations = scenario.expectations,
                          .run = run.name,
                          .config = config.dump(-1, ' ', true, Json::error_handler_t::replace),
                          .victim = run.config.victim(),
                          .regulator = regulator_of(run.config)};
  for (unsigned core = 0; core < VP_BOARD_CORES; ++core) description.budgets[core] = budget_of(run.config, core);
  return description;
}

std::vector<std::uint32_t> encode(const Description& description) {
  const nlohmann::json sorted = Json(description);
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(sorted);
  std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::optional<Description> decode_description(std::span<const std::uint32_t> words) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  try {
    return Json::from_cbor(bytes, bytes + words.size_bytes(), /*strict=*/false).get<Description>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace board
}  // namespace vp
