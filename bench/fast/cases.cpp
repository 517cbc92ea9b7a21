#include "bench/fast/cases.h"

#include <fmt/core.h>

#include <algorithm>

#include "bench/accuracy_programs.h"
#include "common/data_dir.h"
#include "models/bus/check.h"
#include "platform/scenario/keys.h"
#include "platform/sim/run.h"
#include "platform/sim/run_plan.h"

namespace vp::bench {
namespace {

using Settings = std::vector<std::string>;

ToolCommand with_settings(ToolCommand arguments, const Settings& settings) {
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  return arguments;
}

ToolCommand one_run(const Settings& settings) {
  return with_settings({"--scenario", data_dir() / "bench" / "fast" / "one_run.toml"}, settings);
}

ToolCommand loops(const std::string& name, unsigned cores, Cycle cycles, Settings settings = {}) {
  for (unsigned core = 0; core < cores; ++core)
    settings.push_back(fmt::format("core{}.program={}/bench/{}_loop.c", core, data_dir().string(), name));
  settings.push_back(fmt::format("max_cycles={}", cycles));
  return one_run(settings);
}

/// The reference has another C runtime, so both are given the program linked with ours.
std::string linked_program(RunConfig config) {
  config.cores[0].isa = kRv64Imac;
  const PreparedRun run = prepare_runs({config}).front();
  const std::filesystem::path& file = run.plan->images[run.plan->programs[0]].file;
  check(!file.empty(), "the benchmark needs the cache of guest builds");
  return file;
}

/// Only the keys that it changes are named, since the reference lacks many others.
Case accuracy(const std::string& name, double budget) {
  constexpr double kTarget = 0.9;
  const std::vector<Program> programs = accuracy_programs();
  const auto program = std::ranges::find(programs, name, &Program::name);
  check(program != programs.end(), "a case names no accuracy program");
  RunConfig config = program->config;
  if (!is_built_in(config.cores[0].program)) config.cores[0].program = linked_program(config);
  ToolCommand arguments = one_run({});
  if (config.bare_harts != 0) {
    arguments = {"--program", config.cores[0].program, "--harts", std::to_string(config.bare_harts)};
    config.cores[0].program = kIdleProgram;
  }
  Settings settings;
  RunConfig defaults;
  for (const auto& [key, value] : key_values(config)) {
    if (value != find_key(key)->get(defaults)) settings.push_back(key + '=' + to_toml(value));
  }
  return {"accuracy: " + name, kTarget, budget, with_settings(arguments, settings)};
}

}  // namespace

std::vector<Case> fast_cases() {
  using enum Rival;
  const std::string regulator = "pe.firmware=token_bucket";
  std::vector<Case> cases = {
      {"memreg_25pct", 3, 390, {"--scenario", "memreg_25pct"}},
      {"1 compute loop", 4, 65, loops("compute", 1, 10'000'000)},
      {"1 branchy loop", 4, 65, loops("branchy", 1, 10'000'000)},
      {"4 compute loops, regulator on", 8, 280, loops("compute", 4, 10'000'000, {regulator})},
      {"4 branchy loops, regulator on", 8, 300, loops("branchy", 4, 10'000'000, {regulator})},
      {"mser", 3, 170, one_run({"core0.program=mser"})},
      {"sift", 3, 115, one_run({"core0.program=sift"})},
      {"stitch", 3, 145, one_run({"core0.program=stitch"})},
      {"floating point", 1.5, 230, one_run({"core0.program=disparity", "disparity.floats=true"}), kStepper},
      {"paging", 1.5, 180, one_run({"core0.program=paging", "core0.accesses=20000"}), kStepper},
      {"8 compute loops", 4, 520, loops("compute", 8, 1'000'000, {"soc.cores=8"}), kStepper},
      {"1 compute loop and the DMA", 1.5, 390, loops("compute", 1, 2'000'000, {"dma.traffic=copy"}), kStepper},
      accuracy("branchy", 75),
      accuracy("pointer_chase", 210),
      accuracy("divides", 65),
      accuracy("stores", 210),
      accuracy("large_code", 580),
      accuracy("locks", 740),
      accuracy("disparity", 280),
      accuracy("paging", 280),
      accuracy("copy", 230),
      accuracy("contended", 490),
      accuracy("regulated", 570),
      accuracy("queens", 105),
      accuracy("matrix", 145),
      accuracy("interpreter", 110),
      accuracy("word_count", 170),
      accuracy("sieve", 210),
      accuracy("pipeline", 670),
      accuracy("words_mempol", 580),
  };
  for (const Program& program : accuracy_programs())
    check(std::ranges::count(cases, "accuracy: " + program.name, &Case::name) == 1, "an accuracy program has no case");
  return cases;
}

}  // namespace vp::bench
