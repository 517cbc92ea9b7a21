#include "bench/subjects.h"

#include <fmt/core.h>

#include <chrono>
#include <deque>

#include "bench/baseline/baseline.h"
#include "bench/fidelity.h"
#include "bench/traffic_generator.h"
#include "common/data_dir.h"
#include "platform/guest/guest_isa.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/sim/simulation.h"
#include "platform/workloads/disparity/disparity.h"
#include "tests/support/kernel.h"

namespace vp::bench {
namespace {

constexpr Cycle kBaselineCycles = 400'000;
constexpr Cycle kRtlCycles = 150'000;
constexpr Cycle kFastCycles = 4'000'000;
constexpr Cycle kMemoryCycles = 30'000'000;

double cycles_per_second(Cycle cycles, const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return static_cast<double>(cycles) / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Speed measure_baseline(const PreparedRun& run, double instructions_per_cycle) {
  Baseline baseline(run.plan->images.front());
  const double rate = cycles_per_second(kBaselineCycles, [&] {
    for (Cycle cycle = 0; cycle < kBaselineCycles; ++cycle) baseline.cycle([](const auto&) {});
  });
  return {rate, rate * instructions_per_cycle};
}

// The baseline has no commit port. Once the loop is in the L1s, the RTL tile runs it in the same cycles.
double steady_instructions_per_cycle(RunConfig config) {
  constexpr Cycle kSpan = 20'000;
  const auto instructions_until = [&](Cycle end) {
    config.max_cycles = end;
    return static_cast<double>(simulate_here(prepare_runs({config}).front()).cores[0].whole_run.instructions);
  };
  return (instructions_until(2 * kSpan) - instructions_until(kSpan)) / kSpan;
}

Speed measure_soc(const PreparedRun& run) {
  const RunConfig& config = run.plan->config;
  const RunResult result = simulate_here(run);
  check(result.status == RunStatus::kLimit, "the benchmark's run ended early");
  std::uint64_t instructions = 0;
  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    const CoreResult& core = result.cores[index];
    if (config.cores[index].program == kIdleProgram) continue;
    check(core.whole_run.instructions > 0, "a core that has a program must be busy");
    check(!config.has_firmware() || regulation_of(result, index).value().halts == 0, "the PE must poll and not halt");
    instructions += core.whole_run.instructions;
  }
  return {static_cast<double>(result.cycles) / result.host_seconds,
          static_cast<double>(instructions) / result.host_seconds};
}

Speed measure_memory_system(Address bytes_per_core, bool dirty) {
  const test::FreshKernel kernel;
  SocConfig config;
  config.llc.fidelity = config.apmu.fidelity = Fidelity::kFast;
  SocBuilder soc(config, {.on_unmapped = [](const UnmappedAccess&) { check(false, "a generator left the DRAM"); }});
  Clock& clock = soc.clock;
  soc.memory.llc.memory().bind(soc.memory.dram.bus());
  std::deque<TrafficGenerator> generators;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    generators.emplace_back(fmt::format("generator{}", core).c_str(), clock, VP_DRAM_BASE + core * bytes_per_core,
                            bytes_per_core, dirty);
    soc.add_core(core, generators.back().port.socket, generators.back().snoops);
  }

  const double rate = cycles_per_second(kMemoryCycles, [&] { clock.run(kMemoryCycles); });
  constexpr Cycle kSlowestLine = 70 * VP_NUM_CORES;
  for (const TrafficGenerator& generator : generators) {
    check(generator.lines() > kMemoryCycles / kSlowestLine, "the generators must saturate the memory system");
  }
  return {.cycles = rate};
}

RunConfig busy(const std::vector<std::string>& programs) {
  RunConfig config;
  for (std::size_t core = 0; core < programs.size(); ++core) {
    // A stressor with an end is not waited for, so all cores work from the start.
    config.cores[core] = {.program = programs[core], .ways = {}, .accesses = 1'000'000};
    config.cores[core].isa = kRv64Imac;  // The stock core that we compare with has no FPU.
  }
  return config;
}

RunConfig monitored(RunConfig config) {
  config.pe_firmware = "token_bucket";
  return config;
}

std::function<Speed()> soc(RunConfig config, Fidelity fidelity, Cycle cycles) {
  config.max_cycles = cycles;
  return [run = prepare_runs({at_fidelity(config, fidelity)}).front()] { return measure_soc(run); };
}

}  // namespace

std::vector<Subject> make_subjects() {
  using enum Fidelity;
  const std::string loop = data_dir() / "bench" / "compute_loop.c";
  const RunConfig one_loop = busy({loop});
  const RunConfig four_loops = busy({loop, loop, loop, loop});
  const RunConfig study = monitored(busy({"disparity", "mm_rw", "mm_rw", "mm_rw"}));
  RunConfig disparity = busy({"disparity"});
  disparity.part<DisparityConfig>().levels *= 2;  // To outlast the run.

  const PreparedRun stock = prepare_runs({one_loop}).front();
  const double stock_ipc = steady_instructions_per_cycle(at_fidelity(one_loop, kRtl));
  return {
      {"one stock CVA6 (baseline)", [=] { return measure_baseline(stock, stock_ipc); }},
      {"rtl, PE on: 4 compute loops", soc(monitored(four_loops), kRtl, kRtlCycles), 0.30},
      {"rtl, PE on: disparity + 3 mm_rw", soc(study, kRtl, kRtlCycles), 0.54},
      {"fast: 1 compute loop", soc(one_loop, kFast, 4 * kFastCycles), 75, &Speed::instructions},
      {"fast: 1 disparity", soc(disparity, kFast, kFastCycles)},
      {"fast: 4 compute loops", soc(four_loops, kFast, kFastCycles)},
      {"fast, PE on: 4 compute loops", soc(monitored(four_loops), kFast, kFastCycles)},
      {"fast, PE on: disparity + 3 mm_rw", soc(study, kFast, kFastCycles)},
      {"memory system: LLC hits", [] { return measure_memory_system(128 << 10, false); }, 50},
      {"memory system: dirty misses", [] { return measure_memory_system(1 << 20, true); }, 50},
  };
}

}  // namespace vp::bench
