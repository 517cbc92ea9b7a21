#include "platform/sim/run_config.h"

#include <algorithm>

#include "platform/sim/registry.h"

namespace vp {

std::string_view to_string(Fidelity fidelity) { return kFidelities.at(static_cast<std::size_t>(fidelity)); }

Fidelity fidelity_named(std::string_view name) {
  return name == to_string(Fidelity::kFast) ? Fidelity::kFast : Fidelity::kRtl;
}

std::vector<std::string> built_in_programs() {
  std::vector<std::string> names = {std::string(kIdleProgram)};
  for (const Workload& workload : registry().workloads) names.push_back(workload.name);
  return names;
}

std::vector<std::string> built_in_firmware() {
  std::vector<std::string> names = registry().firmware;
  names.emplace(names.begin(), kNoFirmware);
  names.emplace_back("queue");
  return names;
}

bool is_built_in(const std::string& program) {
  return program == kIdleProgram || registry().find_workload(program) != nullptr;
}

bool is_built_in_firmware(const std::string& name) { return std::ranges::count(built_in_firmware(), name) != 0; }

bool CoreConfig::runs_in_background() const {
  const Workload* workload = registry().find_workload(program);
  return workload != nullptr && workload->is_endless && accesses == 0;
}

std::vector<std::string> RunConfig::pe_files() const {
  if (!has_firmware()) return {};
  std::vector<std::string> files = pe_sources;
  if (pe_firmware != kNoFirmware) files.insert(files.begin(), pe_firmware);
  files.insert(files.end(), pe_components.begin(), pe_components.end());
  return files;
}

unsigned RunConfig::victim() const {
  for (unsigned core = 0; core < cores.size(); ++core) {
    if (cores[core].program != kIdleProgram && !cores[core].runs_in_background() && !cores[core].repeat) return core;
  }
  for (unsigned core = 0; core < cores.size(); ++core) {
    if (!cores[core].commands.empty()) return core;
  }
  return 0;
}

std::uint32_t RunConfig::permitted_ways(const std::vector<unsigned>& listed) const {
  std::uint32_t ways = 0;
  for (const unsigned way : listed) ways |= 1U << way;
  return ways != 0 ? ways : (1U << soc.llc.ways) - 1;
}

}  // namespace vp
