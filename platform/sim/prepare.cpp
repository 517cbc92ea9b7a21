#include <fmt/format.h>

#include <algorithm>

#include "common/input_error.h"
#include "firmware/pe/profiler.h"
#include "platform/firmware/firmware.h"
#include "platform/firmware/log_format.h"
#include "platform/guest/placement.h"
#include "platform/guest/raw_image.h"
#include "platform/instruments/profile/doubts.h"
#include "platform/instruments/profile/probes.h"
#include "platform/instruments/regulation/regulation.h"
#include "platform/sim/place_programs.h"
#include "platform/sim/rom_boot.h"
#include "platform/sim/run.h"
#include "platform/sim/workloads.h"

namespace vp {
namespace {

class Planner {
 public:
  Planner(Compiler& compiler, const RunConfig& config) : compiler_(compiler) { plan_.config = config; }

  PreparedRun prepare() && {
    if (config().boots_from_rom()) check_rom_boot(config());
    if (config().has_firmware() || config().profile.on_pe()) add_firmware();
    if (!config().pe_data.empty() && !is_raw_image(config().pe_firmware))
      run_.notices.emplace_back("pe.data is not loaded: it goes only with firmware that is a raw .bin image");
    place_programs(compiler_, plan_);
    if (!config().profile.functions.empty()) add_profile();
    for (auto image = plan_.images.begin(); image != plan_.images.end(); ++image) {
      std::for_each(image + 1, plan_.images.end(), [&](const Image& later) { check_apart(*image, later); });
      if (plan_.firmware) check_apart(*image, *plan_.firmware);
    }
    if (config().boots_from_rom()) add_boot_rom(compiler_, plan_);
    // Not those of built-in programs: a user's parameter of the same name must not change a stressor.
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      if (!is_built_in(config().cores[hart].program)) add_parameters(plan_.images[plan_.programs[hart]]);
    }
    if (config().sample.cycles != 0) add_sampling();
    run_.digest = plan_.digest();
    run_.source_digest = plan_.source_digest();
    run_.plan = std::make_shared<const RunPlan>(std::move(plan_));
    return std::move(run_);
  }

 private:
  const RunConfig& config() const { return plan_.config; }

  void add_firmware() {
    Image& firmware = plan_.firmware.emplace(build_firmware(compiler_, config()));
    owners_ = claims_of(firmware, config().bare_harts == 0);
    log_descriptors(firmware);  // Refuses a bad record now.

    notice_what_has_no_effect(firmware);
    add_regulator_settings(firmware);
    add_parameters(firmware);
    for (const auto& [name, symbol] : firmware.named("vp_metric_"))
      run_.metrics[name] = symbol.size / sizeof(std::uint32_t);

    const ApmuConfig& apmu = config().soc.apmu;
    const FirmwareSize size = size_of(firmware, apmu);
    run_.build_report = fmt::format("{} uses {} of the ISPM's {} bytes, and {} of the DSPM's {} without its stack",
                                    firmware.name, size.ispm_bytes, apmu.ispm_bytes, size.dspm_bytes, apmu.dspm_bytes);
  }

  void notice_what_has_no_effect(const Image& firmware) {
    if (firmware.find("vp_run") && firmware.named("vp_component_").empty()) {
      run_.notices.push_back(firmware.name + " does nothing: it has no VP_COMPONENT for the runtime to call");
    }
    if (config().bare_harts != 0 && config().has_firmware() &&
        (firmware.find("vp_halted_cores") || firmware.find("vp_regulator_log"))) {
      run_.notices.push_back(fmt::format(
          "{} cannot halt a program that has no halt handler of its own; a scenario's stub supplies one, as in "
          "--scenario memreg_25pct --set core0.program=FILE",
          firmware.name));
    }
  }

  void add_regulator_settings(Image& firmware) {
    if (!config().is_scenario() && !has_built_in_regulator(config())) {
      std::ranges::move(unused_regulator_settings(firmware, config()), std::back_inserter(run_.notices));
      return;
    }
    const auto [notices, skipped] = set_regulator_parameters(firmware, config());
    run_.notices.insert(run_.notices.end(), notices.begin(), notices.end());
    if (!skipped.empty() && std::ranges::count(kBuiltInFirmware, config().pe_firmware) == 0) {
      run_.replacement_notice =
          fmt::format("{} declares no parameter for {}: skipped", firmware.name, fmt::join(skipped, ", "));
    }
  }

  void add_profile() {
    const ProfileConfig& profile = config().profile;
    const unsigned core = config().profiled_core();
    if (profile.names().empty()) {
      throw InputError("the list of functions to profile names none", {.hint = "write --profile F1,F2"});
    }
    if (!plan_.starts[core] && !config().boots_from_rom()) {
      throw InputError(fmt::format("core {} runs nothing, so it cannot be profiled", core),
                       {.hint = "set profile.core to one that has a program"});
    }
    if (profile.on_core() && (config().has_firmware() || config().bare_harts > 1 || config().boots_from_rom())) {
      throw InputError(
          fmt::format("the method '{}' works neither beside PE firmware nor with several harts in one program",
                      profile.method),
          {.hint = "use profile.method = \"pe\""});
    }
    Image& program = plan_.images[plan_.programs[core]];
    ProfilePlan& planned = plan_.profile.emplace(plan_profile(program, profile, core));
    std::ranges::move(dwarf_notices(planned), std::back_inserter(run_.notices));
    if (profile.on_core()) {
      place_probes(program, planned);
      owners_.push_back({"the probes", VP_PROFILE_EVENT_COUNTERS, VP_PROFILE_SLOTS << VP_EVU_NUM_SLOTS * core});
    } else if (planned.needs_scout) {
      run_.notices.emplace_back(
          "the code does not show where to put every milestone, so a run takes a pass to find out");
    } else if (planned.passes.size() > 1) {
      run_.notices.push_back(
          fmt::format("the functions need more than four milestones, so a run takes {} passes", planned.passes.size()));
    }
  }

  void add_parameters(Image& image) {
    set_parameters(image, config());
    for (const auto& [name, symbol] : image.named("vp_param_")) run_.parameters.push_back(name);
  }

  void add_sampling() {
    const SampleConfig& sample = config().sample;
    check_sources(config().sampled_counters(), config().soc.apmu);
    // A queue hands out whatever counters nobody has claimed.
    const bool claims_unknown = plan_.firmware && (owners_.empty() || plan_.firmware->find("vp_queue"));
    if (sample.optional && claims_unknown) return skip_sampling(plan_.firmware->name + " may use any counter");
    if (plan_.firmware && owners_.empty() && config().bare_harts == 0) owners_.push_back(halt_channels());
    try {
      plan_.sampled = allot(config().sampled_counters(), owners_, sample.multiplex_cycles != 0);
    } catch (const InputError& error) {
      if (!sample.optional) throw;
      return skip_sampling(error.what());
    }
    if (const std::size_t turns = plan_.sampled.turns.size(); turns > 1) {
      check_multiplexing(turns, sample.multiplex_cycles, sample.cycles, config().soc.apmu);
      run_.notices.push_back(fmt::format("the sampled counters take {} turns, so counters.csv holds estimates", turns));
    }
  }

  void skip_sampling(const std::string& reason) {
    run_.notices.push_back("a run is not sampled, nor validated: " + reason);
  }

  Compiler& compiler_;
  RunPlan plan_;
  PreparedRun run_;
  std::vector<CounterOwner> owners_;
};

}  // namespace

Preparer make_preparer() {
  return [compiler = std::make_shared<Compiler>()](const RunConfig& config) {
    return Planner(*compiler, config).prepare();
  };
}

std::vector<PreparedRun> prepare_runs(const std::vector<RunConfig>& configs) {
  std::vector<PreparedRun> runs;
  std::ranges::transform(configs, std::back_inserter(runs), make_preparer());
  return runs;
}

}  // namespace vp
