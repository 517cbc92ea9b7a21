#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/suggest.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/halt.h"
#include "platform/cli/pe_test/steps.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/pe_log/log_format.h"
#include "platform/instruments/plugins/load.h"
#include "platform/instruments/profile/profile_config.h"
#include "platform/instruments/regulation/parameters.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/scenario/experiment.h"
#include "platform/scenario/fidelity.h"
#include "platform/scenario/scenario.h"
#include "platform/sim/firmware.h"

namespace vp::pe_test {
namespace {

std::string_view key_of(std::string_view assignment) { return trim(assignment.substr(0, assignment.find('='))); }

void refuse_keys_without_effect(const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) {
    const std::string_view key = key_of(assignment);
    const auto begins = [key](const char* prefix) { return key.starts_with(prefix); };
    if (find_key(key) == nullptr || key.ends_with(".share") ||
        std::ranges::any_of(
            std::array{"params.", "regulator.", "apmu.", "pe.sources", "pe.components", "pe.flags", "pe.data", "sim."},
            begins)) {
      continue;
    }
    Origin{.option = "--set " + assignment}.fail(fmt::format("{} is not a setting of pe-test", key), "remove it",
                                                 {"it takes params.*, regulator.*, apmu.*, sim.*, coreN.share, "
                                                  "pe.sources, pe.components, pe.flags and pe.data*"});
  }
}

Experiment resolve_options(const Options& options, bool has_rtl) {
  refuse_keys_without_effect(options.assignments);
  if (options.run && !options.scenario)
    throw InputError("--run needs a scenario", {.hint = "add --scenario NAME|FILE"});
  Scenario scenario = options.scenario ? read_scenario(find_scenario(*options.scenario))
                                       : Scenario{.name = "pe-test", .runs = {{std::string(kMainRun)}}};
  if (!options.run && scenario.runs.size() > 1) {
    throw InputError("the scenario has several runs",
                     {.hint = "choose one with --run: " + name_list(scenario.run_names())});
  }
  const Key& key = *find_key("pe.firmware");
  const Origin origin{.option = "pe-test " + options.firmware.front()};
  const Setting firmware = {&key, key.domain.parse("FIRMWARE", options.firmware.front(), origin), origin};
  for (RunSpec& run : scenario.runs)
    run.overrides.insert(run.overrides.end(), {firmware, {find_key("pe.sources"), Texts(), origin}});
  const std::string run = options.run.value_or(scenario.runs.front().name);
  scenario.baseline = run;  // Or else that would come along.
  Overrides overrides{.assignments = options.assignments,
                      .sample_cycles = options.sample_cycles,
                      .selected_runs = {run},
                      .has_rtl = has_rtl};
  if (options.fidelity) {
    const auto name = std::get<std::string>(find_key(kFidelityKey)->domain.parse("--fidelity", *options.fidelity, {}));
    overrides.fidelity = fidelity_option(fidelity_named(name), name);
  }
  return resolve(std::move(scenario), overrides);
}

// A scenario's own parameters may be meant for its cores, or for other firmware.
void check_declared(const std::vector<Setting>& parameters, const Image& firmware) {
  std::vector<std::string> declared;
  for (const auto& [name, symbol] : firmware.named(symbols::kParameter))
    declared.push_back(std::string(kParameterPrefix) + name);
  for (const Setting& setting : parameters) {
    const std::string& key = setting.key->name;
    if (setting.origin.file || std::ranges::count(declared, key) != 0) continue;
    setting.origin.fail(fmt::format("{} declares no {}", firmware.name, in_quotes(key)),
                        declared.empty() ? "declare it with VP_PARAMETER" : did_you_mean(key, declared));
  }
}

/// Without a scenario, --set stands in for one.
bool has_regulator_settings(const Options& options) {
  return options.scenario || std::ranges::any_of(options.assignments, [](const std::string& assignment) {
           return key_of(assignment).starts_with("regulator.") || key_of(assignment).ends_with(".share");
         });
}

StandInConfig stand_ins_for(const Options& options, const RunConfig& config) {
  constexpr std::int64_t kSlowestReaction = 1'000'000;
  const auto number = [](const char* option, const std::string& text, std::int64_t most) {
    return std::get<std::int64_t>(integers(0, most).parse(option, text, {}));
  };
  StandInConfig stand_ins;
  for (unsigned core = 0; core < VP_BOARD_CORES; ++core) {
    stand_ins.idle[core] = options.scenario && config.cores[core].program == kIdleProgram;
  }
  for (const std::string& core : options.idle_cores)
    stand_ins.idle.at(number("--idle", core, VP_BOARD_CORES - 1)) = true;
  if (options.reaction_cycles)
    stand_ins.reaction_cycles = number("--reaction", *options.reaction_cycles, kSlowestReaction);
  return stand_ins;
}

}  // namespace

Setup make_setup(const Options& options, bool has_rtl) {
  Experiment experiment = resolve_options(options, has_rtl);
  RunConfig config = experiment.runs.front().config;
  if (config.soc.cores != VP_BOARD_CORES || config.part<DmaConfig>().is_present()) {
    throw InputError("pe-test has stand-ins for the board's four cores, and none for a DMA engine",
                     {.hint = "try this firmware in a scenario, or test it with the default soc.* and dma.* keys"});
  }
  for (const std::string& plugin : plugins_of(config)) {
    experiment.notices.push_back(
        fmt::format("pe-test leaves out the plug-in '{}': its registers are unmapped, and its ports silent", plugin));
  }
  std::erase_if(config.part<SampleConfig>().counters, [](const CounterSpec& spec) {
    return std::ranges::count(board_topology().ports(), spec.port.name, &EventPort::name) == 0;
  });
  config.pe_sources.insert(config.pe_sources.end(), options.firmware.begin() + 1, options.firmware.end());
  config.part<ProfileConfig>() = {};  // There is no program to profile.
  if (!config.has_firmware()) {
    throw InputError("there is no firmware to test", {.hint = "give a .c file, an ELF or a name from 'vp list'"});
  }
  Compiler compiler;
  Setup setup{config, stand_ins_for(options, config), build_firmware(compiler, config), experiment.notices};
  claims_of(setup.firmware, VP_HALT_CHANNELS);  // These two refuse what a run would.
  log_descriptors(setup.firmware);
  check_declared(experiment.parameters, setup.firmware);
  if (has_regulator_settings(options) || has_built_in_regulator(config)) {
    std::ranges::copy(set_regulator_parameters(setup.firmware, config).notices, std::back_inserter(setup.notices));
  }
  set_parameters(setup.firmware, config);
  return setup;
}

}  // namespace vp::pe_test
