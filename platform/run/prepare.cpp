#include <fmt/format.h>

#include <algorithm>

#include "common/input_error.h"
#include "platform/firmware/firmware.h"
#include "platform/firmware/log_format.h"
#include "platform/guest/placement.h"
#include "platform/regulation/regulation.h"
#include "platform/run/place_programs.h"
#include "platform/run/run.h"

namespace vp {
namespace {

class Planner {
 public:
  Planner(Compiler& compiler, const RunConfig& config) : compiler_(compiler) { plan_.config = config; }

  PreparedRun prepare() && {
    if (config().has_firmware()) add_firmware();
    place_programs(compiler_, plan_);
    for (auto image = plan_.images.begin(); image != plan_.images.end(); ++image) {
      std::for_each(image + 1, plan_.images.end(), [&](const Image& later) { check_apart(*image, later); });
      if (plan_.firmware) check_apart(*image, *plan_.firmware);
      if (image->name != kStubName) add_parameters(*image);
    }
    if (config().sample.cycles != 0) add_sampling();
    run_.digest = plan_.digest();
    run_.plan = std::make_shared<const RunPlan>(std::move(plan_));
    return std::move(run_);
  }

 private:
  const RunConfig& config() const { return plan_.config; }

  void add_firmware() {
    Image& firmware = plan_.firmware.emplace(build_firmware(compiler_, config()));
    owners_ = claims_of(firmware, config().bare_harts == 0);
    log_descriptors(firmware);  // Refuses a bad record now.

    const std::vector<std::string> skipped = set_regulator_parameters(firmware, config());
    const bool replaces_a_regulator = config().bare_harts == 0 && config().pe_firmware != kNoFirmware &&
                                      std::ranges::count(kBuiltInFirmware, config().pe_firmware) == 0;
    if (!skipped.empty() && replaces_a_regulator) {
      run_.notices.push_back(
          fmt::format("{} declares no parameter for {}: skipped", firmware.name, fmt::join(skipped, ", ")));
    }
    add_parameters(firmware);
    for (const auto& [name, symbol] : firmware.named("vp_metric_"))
      run_.metrics[name] = symbol.size / sizeof(std::uint32_t);

    const ApmuConfig& apmu = config().soc.apmu;
    const FirmwareSize size = size_of(firmware, apmu);
    run_.build_report = fmt::format("{} uses {} of the ISPM's {} bytes, and {} of the DSPM's {} without its stack",
                                    firmware.name, size.ispm_bytes, apmu.ispm_bytes, size.dspm_bytes, apmu.dspm_bytes);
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

std::vector<PreparedRun> prepare_runs(const std::vector<RunConfig>& configs) {
  Compiler compiler;
  std::vector<PreparedRun> runs;
  runs.reserve(configs.size());
  for (const RunConfig& config : configs) runs.push_back(Planner(compiler, config).prepare());
  return runs;
}

}  // namespace vp
