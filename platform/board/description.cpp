#include "platform/board/description.h"

#include <cstring>

#include "common/json.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"

namespace vp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variation, name, run, over, published_percent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metric, run, path)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expectation, name, value, divisor, min, max, reference, tolerance_percent, basis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegulatorConfig, period, window, peak_hit_rate, weight_llc_read, weight_llc_write,
                                   weight_mem_read, weight_mem_write)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FirmwareResult, ispm_bytes, dspm_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionShape::Routine, loops_to_entry, shares_code, reaches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionShape::Point, pc, role, routine, target)

void to_json(nlohmann::json& json, const FunctionShape& shape) {
  json = {{"name", shape.name}, {"routines", shape.routines}, {"points", shape.points}, {"clones", shape.clones}};
  if (!shape.inlined_at.empty()) json["inlined_at"] = shape.inlined_at;
}

void from_json(const nlohmann::json& json, FunctionShape& shape) {
  shape = {json.at("name"), json.at("routines"), json.at("points"), json.at("clones"),
           json.value("inlined_at", std::vector<std::string>())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProfilePlan::Function, shape, passes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProfilePlan, core, method, functions, passes)

namespace board {

// A change that older dumps would not survive needs a new VP_DUMP_FORMAT.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, scenario, scenario_description, baseline, variations, expectations, run,
                                   config, victim, regulator, budgets, counts_requests, has_recorder, records_polls,
                                   sampled_counters, firmware, metrics, log_formats, strings, profile)

Description describe(const Scenario& scenario, const ResolvedRun& run) {
  nlohmann::ordered_json config = config_json(run.config);
  for (const Key& key : all_keys()) {
    if (chooses_fidelity(key)) config.erase(key.name);
  }
  Description description{.scenario = scenario.name,
                          .scenario_description = scenario.description,
                          .baseline = scenario.baseline,
                          .variations = scenario.variations,
                          .expectations = scenario.expectations,
                          .run = run.name,
                          .config = config.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace),
                          .victim = run.config.victim(),
                          .regulator = regulator_of(run.config)};
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) description.budgets[core] = budget_of(run.config, core);
  return description;
}

std::vector<std::uint32_t> encode(const Description& description) {
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(description);
  std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::optional<Description> decode_description(std::span<const std::uint32_t> words) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  try {
    return nlohmann::json::from_cbor(bytes, bytes + words.size_bytes(), /*strict=*/false).get<Description>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace board
}  // namespace vp
