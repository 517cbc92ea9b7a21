#include <fmt/core.h>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "firmware/pe/profiler.h"
#include "platform/instruments/profile/merge_passes.h"
#include "platform/instruments/profile/probes.h"
#include "platform/instruments/profile/process.h"
#include "platform/instruments/profile/profile_passes.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

void link_profiler(const RunConfig& config, std::optional<unsigned> core, CompileJob& job) {
  const auto& profile = config.part<ProfileConfig>();
  if (!profile.functions.empty()) check_profile_method(config);
  if (profile.on_core() && !config.boots_linux() && core == profiled_core(config)) add_probes(job, profile);
  if (core || !profile.on_pe()) return;
  // Under a fifth of the DSPM.
  constexpr std::uint32_t kMostReadings = 64;
  const std::uint32_t readings = std::min(kMostReadings, config.soc.apmu.dspm_bytes / 256);
  job.sources.push_back(data_dir() / "firmware" / "pe" / "profiler.c");
  job.flags.insert(job.flags.end(), {fmt::format("-DVP_PROFILE_CORE={}", profiled_core(config)),
                                     fmt::format("-DVP_PROFILE_LOG_READINGS={}", readings)});
  if (config.boots_linux()) job.flags.emplace_back("-DVP_PROFILE_PROCESS");
}

void prepare_profile(RunPlan& plan, PreparedRun& run) {
  const RunConfig& config = plan.config;
  const auto& profile = config.part<ProfileConfig>();
  if (profile.functions.empty()) return;
  const unsigned core = profiled_core(config);
  if (profile.names().empty()) {
    throw InputError("the list of functions to profile names none", {.hint = "write --profile F1,F2"});
  }
  if (!plan.starts[core]) {
    throw InputError(fmt::format("core {} runs nothing, so it cannot be profiled", core),
                     {.hint = "set profile.core to one that has a program"});
  }
  const bool links_probes = profile.on_core() && !config.boots_linux();
  if (links_probes && (config.has_firmware() || config.bare_harts > 1 || config.boots_from_rom())) {
    throw InputError(
        fmt::format("the method '{}' works neither beside PE firmware nor with several harts in one program",
                    profile.method),
        {.hint = "use profile.method = \"pe\""});
  }
  Image& program = plan.images[plan.programs[core]];
  ProfilePlan& planned = plan.part<std::optional<ProfilePlan>>().emplace(plan_profile(program, profile, core));
  std::ranges::move(dwarf_notices(planned), std::back_inserter(run.notices));
  std::ranges::move(function_paths(profile), std::back_inserter(run.figures));
  if (config.debug.console && (planned.passes.size() > 1 || planned.needs_scout)) {
    throw InputError("--console serves one simulation, and this profile needs several",
                     {.hint = "profile fewer functions, or give the input as console.input"});
  }
  if (config.boots_linux()) profile_process(plan, planned);
  if (links_probes) {
    place_probes(program, planned);
    plan.counter_owners.push_back(
        {"the probes", VP_PROFILE_EVENT_COUNTERS, VP_PROFILE_SLOTS << VP_EVU_NUM_SLOTS * core});
  } else if (planned.needs_scout) {
    run.notices.emplace_back("the code does not show where to put every milestone, so a run takes a pass to find out");
  } else if (planned.passes.size() > 1) {
    run.notices.push_back(
        fmt::format("the functions need more than four milestones, so a run takes {} passes", planned.passes.size()));
  }
}

// What is below a function comes first, since a * would match it too.
std::vector<FigureSpec> profile_figures() {
  return {
      non_numeric("profile", "Null unless functions are profiled"),
      {"profile.core", "The core that ran them"},
      {"profile.passes", "How often the run was simulated. All else in the results comes from one of them"},
      {"profile.armed_cycle", "When the profiler was ready"},
      {"profile.held_cycles", "How long a core's first instruction had to wait for that"},
      {"functions.*.truth.*", "A function's `calls` and its six figures below, by the simulator's own tallies"},
      {"functions.*.error.*", "The profiler's six figures less those"},
      {"functions.*.worst_call_error.*",
       "The largest error of any one call, without its sign. Null for probes on the core, which keep no calls"},
      {"functions.*.calls",
       "All calls, short and unfinished ones too. One inside another of the same function adds only to this"},
      {.path = "functions.*.cycles",
       .about = "Of the SoC's clock in those calls, callees included, as are the next five",
       .label = "Cycles",
       .worse = Worse::kHigher,
       .shown = Shown::kAsHeadline},
      {"functions.*.loads", "Committed loads. Null for uprobes, as are the next four"},
      {"functions.*.l1d_misses", "Misses of the data cache, stores' included"},
      {"functions.*.llc_reads", "Reads that left the core, fetches included"},
      {"functions.*.read_latency", "The sum of their latencies"},
      {"functions.*.dram_reads", "LLC refills that the core caused"},
      non_numeric("functions.*.partial", "Why these figures are not whole; empty if they are"),
      {"functions.*.short_calls",
       "Calls of less than 100 of the PE's cycles, or 120 with the errata. Their events are missing or inexact"},
      {"functions.*.unfinished_calls",
       "Calls that were not seen to return. They last until the run ends, or until the function is entered anew"},
  };
}

}  // namespace

void register_profile(Registry& registry) {
  registry.add_keys({
      {"profile.functions", {Type::kTexts}, field_of(&ProfileConfig::functions), "The functions to profile"},
      {"profile.core", one_of(kProfiledCores), field_of(&ProfileConfig::core),
       "The core that runs them; `victim` is the one that is measured"},
      {"profile.method", one_of(kProfileMethods), field_of(&ProfileConfig::method),
       "The PE's profiler, or probes on the core to compare it with. `uprobe` is for Linux"},
  });
  registry.add_figures(profile_figures());
  registry.absent.set("profile", nullptr);
  registry.absent.set("functions", Json::object());
  registry.instruments.push_back({.files = {"functions.csv", "calls.csv"},
                                  .link = link_profiler,
                                  .prepare = prepare_profile,
                                  .rehearse = simulate_other_passes,
                                  .attach = watch_pass});
}

}  // namespace vp
