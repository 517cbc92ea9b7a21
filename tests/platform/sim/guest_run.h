#pragma once

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "common/scratch_folder.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/sim/simulation.h"
#include "platform/workloads/disparity/disparity.h"
#include "platform/workloads/stressor/stressor_config.h"
#include "tests/support/errata_under_test.h"
#include "tests/support/kernel.h"

namespace vp::test {

inline std::string guest(const std::string& file) { return VP_SOURCE_DIR "/tests/platform/sim/guests/" + file; }

inline RunConfig config_under_test() {
  RunConfig config;
  if (!errata_under_test()) return config;
  config.soc.apmu.errata = true;
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
  return config;
}

inline RunConfig bare(const std::string& program, unsigned harts = 1) {
  RunConfig config = config_under_test();
  config.cores[0].program = program;
  config.bare_harts = harts;
  config.max_cycles = 1'000'000;
  return config;
}

/// The main scenario in small: an LLC of 32 KiB in four partitions, and a 12 x 8 image.
inline RunConfig small_scenario(const std::string& stressor, bool regulated) {
  RunConfig config = config_under_test();
  config.soc.llc.sets = 32;
  config.part<StressorConfig>() = {.llc_bytes = 32 << 10, .mm_bytes = 64 << 10};
  config.part<DisparityConfig>() = {.width = 12, .height = 8, .levels = 2};
  config.max_cycles = 1'000'000;
  if (regulated) config.pe_firmware = "token_bucket";
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    config.cores[core] = {core == 0 ? "disparity" : stressor, {4 * core, 4 * core + 1, 4 * core + 2, 4 * core + 3}};
    config.part<RegulatorConfig>().shares[core] = 25;
  }
  return config;
}

/// Source text as a file for the compiler.
struct SourceFile {
  explicit SourceFile(const std::string& text) { std::ofstream(path) << text; }
  ScratchFolder folder;
  std::string path = folder.path() / "guest.c";
};

/// A run in this process, whose SoC stays open to inspection.
struct GuestRun {
  explicit GuestRun(RunPlan from) : plan(std::move(from)) {}
  explicit GuestRun(const RunConfig& config) : GuestRun(*prepare_runs({config}).front().plan) {}

  std::string file(const char* name) const {
    std::ostringstream text;
    text << std::ifstream(folder.path() / name).rdbuf();
    return text.str();
  }
  std::string diagnosis() const { return fmt::to_string(fmt::join(result.diagnosis, "\n")); }
  std::uint32_t counter(unsigned index) {
    return simulation.soc.peek32(VP_APMU_COUNTER0 + VP_COUNTER_STRIDE * index) & VP_COUNTER_VALUE_MASK;
  }

  RunPlan plan;
  FreshKernel kernel;
  ScratchFolder folder;
  Simulation simulation{plan, folder.path(), {}};
  RunResult result = simulation.run();
};

}  // namespace vp::test
