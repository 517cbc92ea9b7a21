#include "bench/subjects.h"

#include <fmt/core.h>

#include <chrono>
#include <deque>

#include "bench/baseline/baseline.h"
#include "bench/traffic_generator.h"
#include "common/data_dir.h"
#include "common/scratch_folder.h"
#include "platform/run/simulation.h"
#include "tests/support/kernel.h"

namespace vp::bench {
namespace {

constexpr Cycle kBaselineCycles = 400'000;
constexpr Cycle kSocCycles = 150'000;
constexpr Cycle kMemoryCycles = 30'000'000;

struct IdleManager final : Block {
  using Block::Block;
  Cycle tick(Cycle /*now*/) override { return kNever; }
  ManagerPort port{"port", *this};
};

double cycles_per_second(Cycle cycles, const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return static_cast<double>(cycles) / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double measure_baseline(const PreparedRun& run) {
  Baseline baseline(run.plan->images.front());
  return cycles_per_second(kBaselineCycles, [&] {
    for (Cycle cycle = 0; cycle < kBaselineCycles; ++cycle) baseline.cycle([](const auto&) {});
  });
}

double measure_soc(const PreparedRun& run) {
  const test::FreshKernel kernel;
  const ScratchFolder folder;
  const RunResult result = simulate(run, folder.path(), {});
  check(result.status == RunStatus::kLimit, "the benchmark's run ended early");
  for (const CoreResult& core : result.cores) {
    check(core.whole_run.instructions > 0 && core.regulation && core.regulation->halts == 0,
          "every core must be busy, and the PE must poll");
  }
  return static_cast<double>(result.cycles) / result.host_seconds;
}

double measure_memory_system(Address bytes_per_core, bool dirty) {
  const test::FreshKernel kernel;
  Clock clock("clock");
  SocConfig config;
  config.llc.fidelity = Fidelity::kFast;
  MemorySystem memory(clock, config, [](const UnmappedAccess&) { check(false, "a generator left the DRAM"); });
  memory.llc.memory().bind(memory.dram.bus());
  std::deque<TrafficGenerator> generators;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    generators.emplace_back(fmt::format("generator{}", core).c_str(), clock, VP_DRAM_BASE + core * bytes_per_core,
                            bytes_per_core, dirty);
    generators.back().port.socket.bind(memory.ccu.core(core));
    memory.ccu.snoops(core).bind(generators.back().snoops.socket());
  }
  IdleManager no_apmu("no_apmu", clock);
  no_apmu.port.socket.bind(memory.crossbar.apmu());

  const double rate = cycles_per_second(kMemoryCycles, [&] { clock.run(kMemoryCycles); });
  constexpr Cycle kSlowestLine = 70 * VP_NUM_CORES;
  for (const TrafficGenerator& generator : generators) {
    check(generator.lines() > kMemoryCycles / kSlowestLine, "the generators must saturate the memory system");
  }
  return rate;
}

RunConfig monitored(const std::array<std::string, VP_NUM_CORES>& programs) {
  RunConfig config;
  config.pe_firmware = "token_bucket";
  config.max_cycles = kSocCycles;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    // A stressor with an end is not waited for, so all cores work from the start.
    config.cores[core] = {.program = programs[core], .ways = {}, .accesses = 1'000'000};
  }
  return config;
}

}  // namespace

std::vector<Subject> make_subjects() {
  const std::string loop = data_dir() / "bench" / "compute_loop.c";
  const std::vector<PreparedRun> runs =
      prepare_runs({monitored({loop, loop, loop, loop}), monitored({"disparity", "mm_rw", "mm_rw", "mm_rw"})});
  return {
      {"one stock CVA6 (baseline)", 0, [=] { return measure_baseline(runs[0]); }},
      {"SoC, PE on: 4 compute loops", 0.25, [=] { return measure_soc(runs[0]); }},
      {"SoC, PE on: disparity + 3 mm_rw", 0.25, [=] { return measure_soc(runs[1]); }},
      {"memory system: LLC hits", 50, [] { return measure_memory_system(128 << 10, false); }},
      {"memory system: dirty misses", 50, [] { return measure_memory_system(1 << 20, true); }},
  };
}

}  // namespace vp::bench
