// From saving the firmware guide's policy.c until ./vp has printed the study's table, in this checkout and in an
// earlier one. Exits with 1 if the target is missed.
// Usage: vp_workflow_bench REFERENCE-CHECKOUT
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/modes.h"
#include "common/data_dir.h"
#include "common/digest.h"
#include "common/scratch_folder.h"

namespace vp::bench {
namespace {

constexpr int kEdits = 3;
/// Of the reference's time.
constexpr double kLargestShare = 0.5;

struct Checkout {
  /// For the shell.
  std::string launcher;
  ScratchFolder folder{};
};

std::string guides_policy() {
  constexpr std::string_view kOpening = "```c\n";
  const std::string guide = read_bytes(data_dir() / "docs" / "guide-firmware.md");
  const std::size_t opening = guide.find(kOpening);
  if (opening == std::string::npos) throw std::runtime_error("the firmware guide must begin with a policy");
  const std::size_t start = opening + kOpening.size();
  return guide.substr(start, guide.find("```", start) - start);
}

double seconds_to_table(const Checkout& checkout, const std::string& policy) {
  const std::filesystem::path& folder = checkout.folder.path();
  // A cache of its own, so that no edit has been compiled before.
  const std::string command = fmt::format(
      "cd '{}' && VP_CACHE_DIR=\"$PWD/cache\" {} --scenario memreg_25pct --fidelity fast --pe policy.c --out out "
      ">log 2>&1",
      folder.string(), checkout.launcher);
  std::ofstream(folder / "policy.c") << policy;
  const auto saved = std::chrono::steady_clock::now();
  const int status = std::system(command.c_str());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - saved;

  // Exit code 1 says only that this policy misses the expectations for the token bucket.
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) throw std::runtime_error(read_bytes(folder / "log"));
  const nlohmann::json runs = nlohmann::json::parse(read_bytes(folder / "out" / "results.json")).at("runs");
  for (const char* name : {"solo_regulated", "contended_regulated"}) {
    if (runs.at(name).at("status") != "finished" || runs.at(name).at("reused") != false)
      throw std::runtime_error("each edit must be simulated to the end");
  }
  return seconds.count();
}

bool measure_edit_loop(const std::string& reference) {
  const Checkout ours{fmt::format("'{}/vp'", data_dir().string())};
  const Checkout earlier{fmt::format("env -u VP_BUILD_DIR -u VP_DEPS_DIR '{}/vp'", reference)};
  const std::string policy = guides_policy();
  seconds_to_table(earlier, policy);
  const double first = seconds_to_table(ours, policy);

  struct Edit {
    double earlier = 0;
    double ours = 0;
    double share() const { return ours / earlier; }
  };
  std::array<Edit, kEdits> edits;
  for (int edit = 0; edit < kEdits; ++edit) {
    const std::string edited = fmt::format("{}VP_PARAMETER(edit) = {};\n", policy, edit + 1);
    edits[edit] = {seconds_to_table(earlier, edited), seconds_to_table(ours, edited)};
  }
  std::ranges::sort(edits, {}, &Edit::share);
  const Edit& median = edits[kEdits / 2];
  const bool met = median.share() <= kLargestShare;
  fmt::print("memreg_25pct with policy.c through ./vp: {:.2f} s at first\n", first);
  fmt::print("  after an edit {:.2f} s against the reference's {:.2f} s, {:.2f} times, target {}  {}\n", median.ours,
             median.earlier, median.share(), kLargestShare, verdict(met));
  return met;
}

}  // namespace
}  // namespace vp::bench

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("the reference is missing; run scripts/bench workflow");
  return vp::bench::measure_edit_loop(argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 3;
}
