#pragma once

#include <gmock/gmock.h>

#include "platform/instruments/regulation/regulator_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {

inline std::string traced_guest(const std::string& file) {
  return VP_SOURCE_DIR "/tests/platform/instruments/trace/guests/" + file;
}

/// With the instruction trace and the timeline.
inline RunConfig traced(RunConfig config, CycleWindow window = {}, Fidelity fidelity = Fidelity::kFast) {
  config.debug.trace = config.debug.timeline = window;
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = fidelity;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = fidelity;
  return config;
}

inline RunConfig flow_program() { return bare(traced_guest("flow.c")); }

/// Three stressors that are halted several times, until the cycle limit.
inline RunConfig regulated_stressors(Cycle cycles) {
  RunConfig config = small_scenario("mm_rw", true);
  config.part<RegulatorConfig>().shares.fill(12);
  config.max_cycles = cycles;
  return config;
}

/// What a run leaves when its SoC is gone, so that the next can be built.
struct Recording {
  explicit Recording(const RunConfig& config) : Recording(*prepare_runs({config}).front().plan) {}
  explicit Recording(RunPlan from) : plan(std::move(from)) {
    const GuestRun run(plan);
    result = run.result;
    for (const char* name : {"hart0.trace", "hart1.trace", "pe.trace", "timeline.json", "regulator.csv"}) {
      files[name] = run.file(name);
    }
  }

  RunPlan plan;
  RunResult result;
  std::map<std::string, std::string> files;
};

}  // namespace vp::test
