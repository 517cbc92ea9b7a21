#include <algorithm>

#include "common/digest.h"
#include "platform/guest/image_file.h"
#include "platform/guest/placement.h"
#include "platform/guest/symbols.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/firmware.h"
#include "platform/sim/place_programs.h"
#include "platform/sim/registry.h"
#include "platform/sim/rom_boot.h"

namespace vp {
namespace {

void add_firmware(Compiler& compiler, RunPlan& plan, PreparedRun& run) {
  const Image& firmware = plan.firmware.emplace(build_firmware(compiler, plan.config));
  plan.counter_owners = claims_of(firmware, plan.has_stub() || plan.config.boots_linux() ? plan.halt_channels() : 0);
  if (firmware.find(symbols::kRuntime) && firmware.named(symbols::kComponent).empty())
    run.notices.push_back(firmware.name + " does nothing: it has no VP_COMPONENT for the runtime to call");
}

void add_parameters(Image& image, const RunConfig& config, PreparedRun& run) {
  set_parameters(image, config);
  for (const auto& [name, symbol] : image.named(symbols::kParameter)) run.parameters.push_back(name);
}

PreparedRun prepare_run(Compiler& compiler, const RunConfig& config) {
  RunPlan plan;
  plan.config = config;
  PreparedRun run;
  if (config.boots_from_rom()) check_rom_boot(config);
  if (needs_pe(config)) add_firmware(compiler, plan, run);
  if (!config.pe_data.empty() && !is_raw_image(config.pe_firmware))
    run.notices.emplace_back("pe.data is not loaded: it goes only with firmware that is a raw .bin image");
  const auto places = [&](const InstrumentSpec& spec) { return spec.place && spec.place(compiler, plan, run); };
  if (std::ranges::none_of(registry().instruments, places)) place_programs(compiler, plan);
  for (auto image = plan.images.begin(); image != plan.images.end(); ++image) {
    std::for_each(image + 1, plan.images.end(), [&](const Image& later) { check_apart(*image, later); });
    if (plan.firmware) check_apart(*image, *plan.firmware);
  }
  if (config.boots_from_rom()) add_boot_rom(compiler, plan);
  for (const InstrumentSpec& spec : registry().instruments) {
    if (spec.prepare) spec.prepare(plan, run);
  }

  // Last, so that they win over what an instrument has set.
  if (plan.firmware) add_parameters(*plan.firmware, config, run);
  // Not those of built-in programs, which a user's parameter of the same name must not change.
  for (unsigned hart = 0; hart < config.soc.cores; ++hart) {
    if (!is_built_in(config.cores[hart].program)) add_parameters(plan.images[plan.programs[hart]], config, run);
    if (config.cores[hart].repeat && plan.starts[hart] && !config.boots_linux())
      keep_first_values(plan.images[plan.programs[hart]]);
  }
  for (std::size_t index = 0; index < plan.images.size(); ++index) {
    if (plan.images[index].is_process && std::ranges::count(plan.programs, index) == 0)
      add_parameters(plan.images[index], config, run);
  }
  for (const InstrumentSpec& spec : registry().instruments) {
    if (spec.confirm) spec.confirm(plan, run);
  }
  run.digest = Digest().add(run.digest).add(plan.digest()).hex();
  run.source_digest = plan.source_digest();
  run.plan = std::make_shared<const RunPlan>(std::move(plan));
  return run;
}

}  // namespace

Preparer make_preparer() {
  return [compiler = std::make_shared<Compiler>()](const RunConfig& config) { return prepare_run(*compiler, config); };
}

std::vector<PreparedRun> prepare_runs(const std::vector<RunConfig>& configs) {
  std::vector<PreparedRun> runs;
  std::ranges::transform(configs, std::back_inserter(runs), make_preparer());
  return runs;
}

}  // namespace vp
