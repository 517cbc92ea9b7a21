#include "analysis/trace/find_traces.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "common/input_error.h"

namespace vp::cone {
namespace {

constexpr const char* kTraceFile = "counters.csv";
constexpr const char* kResultsFile = "results.json";
constexpr const char* kGem5File = "stats.txt";

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// perf's JSON may have been given the same name.
bool is_results_of_vp(const std::filesystem::path& path) {
  std::ifstream file(path);
  return nlohmann::ordered_json::parse(file, nullptr, false).contains("runs");
}

// A folder may also hold runs of earlier invocations; only results.json knows which are current.
std::vector<std::filesystem::path> traces_of_runs(const std::filesystem::path& results) {
  std::ifstream file(results);
  const auto json = nlohmann::ordered_json::parse(file, nullptr, false);
  if (!json.is_object() || !json.contains("runs") || !json["runs"].is_object()) {
    throw InputError("the file is not the results of vp, as it has no readable list of runs",
                     {.where = results.string(), .hint = "run the scenario again, or name the runs' folders"});
  }
  std::vector<std::filesystem::path> traces;
  for (const auto& run : json["runs"].items()) {
    std::filesystem::path trace = results.parent_path() / run.key() / kTraceFile;
    if (is_there(trace)) traces.push_back(std::move(trace));
  }
  return traces;
}

}  // namespace

std::vector<std::filesystem::path> find_traces(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::path results = path;
  if (std::filesystem::is_directory(path, ignored)) {
    if (is_there(path / kTraceFile)) return {path / kTraceFile};
    results /= kResultsFile;
    if (!is_there(results) && is_there(path / kGem5File)) return {path / kGem5File};
  } else if (path.filename() != kResultsFile || !is_results_of_vp(path)) {
    return {path};
  }
  std::vector<std::filesystem::path> traces;
  if (std::filesystem::is_regular_file(results, ignored)) traces = traces_of_runs(results);
  if (!traces.empty()) return traces;
  throw InputError(
      "there is no counters.csv here, nor in any run that a results.json here names",
      {.where = path.string(),
       .hint = "run the scenario with --sample CYCLES to write one, or name the file that holds the counts"});
}

}  // namespace vp::cone
