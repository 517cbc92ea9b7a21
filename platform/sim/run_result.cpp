#include "platform/sim/run_result.h"

#include <algorithm>

#include "platform/sim/registry.h"

namespace vp {
namespace {

/// In the order of the enumeration.
constexpr std::array<std::string_view, 4> kStatuses = {"finished", "failed", "hung", "limit"};

void overlay(Json& run, const Json& fields) {
  for (const auto& [name, value] : fields.items()) {
    if (name == "dma") {
      if (run[name].is_object() && value.is_object()) run[name].update(value);
      continue;
    }
    if (name != "cores") {
      run[name] = value;
      continue;
    }
    for (std::size_t core = 0; core < std::min(value.size(), run[name].size()); ++core) {
      if (value[core].is_object()) run[name][core].update(value[core]);
    }
  }
}

}  // namespace

std::string_view to_string(RunStatus status) { return kStatuses.at(static_cast<std::size_t>(status)); }

VP_JSON_FIELDS(CoreTally, instructions, halted_cycles, llc_reads, llc_writes, mem_reads, mem_writes, mean_read_latency,
               worst_read_latency, read_latency_parts)
VP_JSON_FIELDS(PortResult, sent, delivered, lost_in_spu, lost_in_fifo, in_flight, fifo_peak)

namespace {

/// Each with its name: `field(name, member)`.
template <typename Result, typename Field>
void for_plain_fields(Result& result, const Field& field) {
  field("exit_code", result.exit_code);
  field("cycles", result.cycles);
  field("measured_cycles", result.measured_cycles);
  field("host_seconds", result.host_seconds);
  field("reused", result.reused);
  field("diagnosis", result.diagnosis);
  field("warnings", result.warnings);
  field("apmu_cycles", result.link.apmu_cycles);
  field("lost_events", result.link.lost_events);
  field("event_ports", result.link.ports);
}

Json tallies_json(const CoreResult& core) {
  Json json = core.whole_run;
  json["measured"] = core.measured;
  return json;
}

/// Leaves in `json` what is not of the tallies.
CoreResult take_tallies(Json& json) {
  json.emplace("instructions", 0);
  json.at("measured").emplace("instructions", 0);
  CoreResult core{json.get<CoreTally>(), json.at("measured").get<CoreTally>()};
  const Json taken = tallies_json(core);
  for (const auto& field : taken.items()) json.erase(field.key());
  return core;
}

}  // namespace

void to_json(Json& json, const RunResult& result) {
  json = {{"status", to_string(result.status)}};
  for_plain_fields(result, [&json](const char* name, const auto& value) { json[name] = value; });
  for (const CoreResult& core : result.cores) json["cores"].push_back(tallies_json(core));
  json["dma"] = nullptr;
  if (result.dma) {
    json["dma"] = tallies_json(*result.dma);
    json["dma"].erase("instructions");
    json["dma"]["measured"].erase("instructions");
  }
  overlay(json, registry().absent.tree);
  overlay(json, result.stats.tree);
}

void from_json(const Json& json, RunResult& result) {
  const auto* status = std::ranges::find(kStatuses, json.at("status").get<std::string>());
  if (status == kStatuses.end()) throw std::logic_error("a result has an unknown status");
  result.status = static_cast<RunStatus>(status - kStatuses.begin());
  // The stats are what is left.
  Json& rest = result.stats.tree = json;
  rest.erase("status");
  for_plain_fields(result, [&rest](const char* name, auto& value) {
    rest.at(name).get_to(value);
    rest.erase(name);
  });
  result.cores.clear();
  for (Json& core : rest.at("cores")) result.cores.push_back(take_tallies(core));
  if (rest["dma"].is_object()) result.dma = take_tallies(rest["dma"]);
}

}  // namespace vp
