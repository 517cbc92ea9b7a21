#include "bench/fast/measure.h"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "common/digest.h"
#include "common/scratch_folder.h"
#include "common/text.h"

namespace vp::bench {
namespace {

namespace fs = std::filesystem;

struct Totals {
  double cycles = 0;
  double seconds = 0;
  double megabytes = 0;
};

// `folder` is new, so that no run is reused.
Totals run_vp(ToolCommand command, const ToolCommand& arguments, const fs::path& folder,
              const ProcessOptions& options) {
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.insert(command.end(), {"--fidelity", "fast", "--jobs", "1", "--quiet", "--out", folder / "out"});
  const ProcessOutput output = run_process(command, options, Errors::kApart);
  const std::string errors(trim(output.err));
  const auto results = nlohmann::json::parse(read_bytes(folder / "out" / "results.json"), nullptr, false);
  if (results.is_discarded() || errors.find("gave no result") != std::string::npos) throw std::runtime_error(errors);
  Totals totals{.megabytes = static_cast<double>(output.peak_kib) * 1024 / 1e6};
  for (const nlohmann::json& run : results.at("runs")) {
    if (run.at("status") != "finished" && run.at("cycles") != results.at("config").at("max_cycles"))
      throw std::runtime_error(errors);
    totals.cycles += run.at("cycles").get<double>();
    totals.seconds += run.at("host_seconds").get<double>();
  }
  return totals;
}

}  // namespace

Performance performance_of(const std::string& program, const ToolCommand& arguments) {
  const ScratchFolder folder;
  // The loader would split a path at a space, which a checkout's may have.
  const fs::path clock = folder.path() / "clock.so";
  fs::create_symlink(VP_PROCESSOR_CLOCK, clock);
  const Totals totals = run_vp({program}, arguments, folder.path(), {.variables = {"LD_PRELOAD=" + clock.string()}});
  return {totals.cycles, totals.cycles / totals.seconds / 1e6, totals.megabytes};
}

double host_instructions_per_cycle(const std::string& program, const ToolCommand& arguments) {
  constexpr std::string_view kTotal = "\ntotals: ";
  const ScratchFolder folder;
  const Totals totals = run_vp({"valgrind", "--quiet", "--tool=callgrind", "--toggle-collect=vp::Simulation::run()",
                                "--callgrind-out-file=" + (folder.path() / "%p.counts").string(), program},
                               arguments, folder.path(), {.hint = "run scripts/setup bench", .dies_with_us = true});
  double instructions = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder.path())) {
    const std::string counts = read_bytes(file);
    if (const std::size_t at = counts.rfind(kTotal); at != std::string::npos)
      instructions += std::stod(counts.substr(at + kTotal.size()));
  }
  if (instructions == 0) throw std::runtime_error("callgrind saw no call of vp::Simulation::run()");
  return instructions / totals.cycles;
}

}  // namespace vp::bench
