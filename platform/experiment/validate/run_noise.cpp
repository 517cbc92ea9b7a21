#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "platform/experiment/validate/cone_inputs.h"

namespace vp::cone {
namespace {

/// Null if the results know no such folder.
nlohmann::json run_in_results(const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::filesystem::path path = folder.parent_path() / "results.json";
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::ifstream file(path);
  nlohmann::json results = nlohmann::json::parse(file);
  // The twin of --fidelity both is kept with its comparison.
  if (folder.extension() == ".fast" && !results["runs"].contains(folder.filename().string())) {
    return results["comparison"][folder.stem().string()]["fast"];
  }
  return results["runs"][folder.filename().string()];
}

}  // namespace

Noise noise_of_run(std::uint64_t multiplex_cycles, const std::map<std::string, std::uint64_t>& wrapped_latencies,
                   const TraceInfo& info) {
  // An event may be a sum of columns.
  const bool reads_partial = std::ranges::any_of(info.events, [&](const std::string& event) {
    return std::ranges::any_of(wrapped_latencies,
                               [&](const auto& partial) { return event.find(partial.first) != std::string::npos; });
  });
  const bool exact = multiplex_cycles == 0 && !reads_partial;
  return {.kind = exact ? Noise::Kind::kNone : Noise::Kind::kTimeSeries,
          .in_flight = kRunInFlight,
          .adjustments = info.noise.adjustments};
}

void add_noise_of_stored_run(const std::filesystem::path& file, TraceInfo& info) {
  if (file.filename() != "counters.csv") return;
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::canonical(std::filesystem::absolute(file, ignored).parent_path(), ignored);
  try {
    const nlohmann::json run = run_in_results(folder);
    // A board's counters are polled one after another while they count.
    if (run.at("fidelity") == "board") return;
    info.noise = noise_of_run(run.at("config").at("sample.multiplex_cycles").get<std::uint64_t>(),
                              run.value("wrapped_latencies", std::map<std::string, std::uint64_t>()), info);
  } catch (const nlohmann::json::exception&) {
    // Anyone may name a table so, and keep other results beside it.
    if (!std::filesystem::exists(folder / ".vp-result", ignored)) return;
    info.warnings.emplace_back(
        "no results.json above this folder describes the run, so its counts are taken as noisy; if they were not "
        "multiplexed, give --exact --in-flight " +
        std::to_string(kRunInFlight));
  }
}

}  // namespace vp::cone
