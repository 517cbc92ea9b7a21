#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/modes.h"
#include "bench/workflow/workflow.h"
#include "common/data_dir.h"
#include "common/digest.h"
#include "common/scratch_folder.h"
#include "models/bus/check.h"

namespace vp::bench {
namespace {

constexpr int kEdits = 3;
constexpr double kEditSecondsTarget = 5;

std::string guides_policy() {
  constexpr std::string_view kOpening = "```c\n";
  const std::string guide = read_bytes(data_dir() / "docs" / "guide-firmware.md");
  const std::size_t opening = guide.find(kOpening);
  check(opening != std::string::npos, "the firmware guide must begin with a policy");
  const std::size_t start = opening + kOpening.size();
  return guide.substr(start, guide.find("```", start) - start);
}

double seconds_to_table(const std::filesystem::path& folder, const std::string& policy) {
  // A cache of its own, so that no edit has been compiled before.
  const std::string command = fmt::format(
      "cd '{}' && VP_CACHE_DIR=\"$PWD/cache\" '{}' --scenario memreg_25pct --fidelity fast --pe policy.c --out out "
      ">log 2>&1",
      folder.string(), (data_dir() / "vp").string());
  std::ofstream(folder / "policy.c") << policy;
  const auto saved = std::chrono::steady_clock::now();
  const int status = std::system(command.c_str());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - saved;

  // Exit code 1 says only that this policy misses the expectations for the token bucket.
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) throw std::runtime_error(read_bytes(folder / "log"));
  const nlohmann::json runs = nlohmann::json::parse(read_bytes(folder / "out" / "results.json")).at("runs");
  for (const char* name : {"solo_regulated", "contended_regulated"}) {
    check(runs.at(name).at("status") == "finished" && runs.at(name).at("reused") == false,
          "each edit must be simulated to the end");
  }
  return seconds.count();
}

}  // namespace

bool measure_edit_loop() {
  const ScratchFolder folder;
  const std::string policy = guides_policy();
  const double first = seconds_to_table(folder.path(), policy);
  std::vector<double> seconds;
  seconds.reserve(kEdits);
  for (int edit = 0; edit < kEdits; ++edit) {
    seconds.push_back(seconds_to_table(folder.path(), fmt::format("{}VP_PARAMETER(edit) = {};\n", policy, edit + 1)));
  }
  std::ranges::sort(seconds);
  const double median = seconds[kEdits / 2];
  fmt::print("memreg_25pct with policy.c through ./vp: {:.2f} s at first; after an edit {:.2f} s, target {}  {}\n",
             first, median, kEditSecondsTarget, verdict(median < kEditSecondsTarget));
  return median < kEditSecondsTarget;
}

}  // namespace vp::bench
