#include <fmt/core.h>

#include "common/input_error.h"
#include "platform/instruments/sampler/counter_sampler.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

void plan_sampling(RunPlan& plan, PreparedRun& run) {
  const RunConfig& config = plan.config;
  const auto& sample = config.part<SampleConfig>();
  if (sample.cycles == 0) return;
  const auto skip = [&run](const std::string& reason) {
    run.notices.push_back("a run is not sampled, nor validated: " + reason);
  };
  check_sources(sampled_counters(config), config.soc.apmu);
  std::vector<CounterOwner> owners = plan.counter_owners;
  // A queue hands out whatever counters nobody has claimed.
  const bool claims_unknown = plan.firmware && (owners.empty() || plan.firmware->find("vp_queue"));
  if (sample.optional && claims_unknown) return skip(plan.firmware->name + " may use any counter");
  if (plan.firmware && owners.empty() && config.bare_harts == 0) owners.push_back(halt_channels());
  auto& sampled = plan.part<Allotment>();
  try {
    sampled = allot(sampled_counters(config), owners, sample.multiplex_cycles != 0);
  } catch (const InputError& error) {
    if (!sample.optional) throw;
    return skip(error.what());
  }
  if (const std::size_t turns = sampled.turns.size(); turns > 1) {
    check_multiplexing(turns, sample.multiplex_cycles, sample.cycles, config.soc.apmu);
    run.notices.push_back(fmt::format("the sampled counters take {} turns, so counters.csv holds estimates", turns));
  }
  for (const CounterSpec& spec : sampled.specs)
    run.digest += fmt::format("{} {} {} {}\n", spec.name, spec.event, spec.event_sel(0), spec.event_info());
}

}  // namespace

void register_sampler(Registry& registry) {
  registry.add_keys({
      {"sample.cycles", kAnyCycles, field_of(&SampleConfig::cycles),
       "Cycles per row of `counters.csv`; 0 for no sampling"},
      {"sample.multiplex_cycles", kAnyWord, field_of(&SampleConfig::multiplex_cycles),
       "Not 0: counters that do not fit together take turns of this many cycles"},
      {"sample.optional", kBoolean, field_of(&SampleConfig::optional),
       "`true`: if firmware needs the counters, go without sampling"},
  });
  registry.add_figures(
      {{"wrapped_latencies.*",
        "By sampled counter, for those that took any: the latencies of 2^16 cycles or more, of which a "
        "packet has only the rest"}});
  registry.absent.set("wrapped_latencies", Json::object());
  registry.instruments.push_back({.files = {kCountersFile}, .prepare = plan_sampling, .attach = [](Simulation& run) {
                                    return run.plan.part<Allotment>().specs.empty() ? nullptr
                                                                                    : attach<CounterSampler>(run);
                                  }});
}

}  // namespace vp
