#include "platform/instruments/snapshot/identity.h"

#include <fmt/format.h>

#include <cstdint>
#include <vector>

#include "common/digest.h"
#include "platform/instruments/console/console_config.h"
#include "platform/instruments/plugins/load.h"
#include "platform/sim/registry.h"

namespace vp::snapshot {
namespace {

constexpr const char* kPurpose = "the state";

void add_content(Digest& digest, const Image& image) {
  digest.add(image.entry);
  for (const Image::Segment& segment : image.segments) digest.add(segment.address).add(segment.size).add(segment.bytes);
}

/// Without the settings that a restore may change.
Image without_settings(Image image) {
  // A stressor's warm-up follows from its part of the LLC.
  for (const char* parameter : {kForbiddenWays, "vp_param_has_firmware", "vp_param_warm_up_accesses"}) {
    if (const auto symbol = image.find(parameter))
      image.set_bytes(symbol->address, std::vector<std::uint8_t>(symbol->size));
  }
  return image;
}

void add_soc(const RunPlan& plan, Identity::Facts& facts) {
  RunConfig config = plan.config;
  for (const char* key : {"soc.cores", "boot.mode", "apmu.ispm_bytes", "apmu.dspm_bytes", "apmu.errata", "dma.traffic",
                          "dma.bytes", "dma.ways", "host.semihosting"})
    facts[key] = to_toml(registry().find_key(key)->get(config));
  facts[kLlcShape] = fmt::format("{} ways of {} sets", config.soc.llc.ways, config.soc.llc.sets);
  facts[kHaltHandler] = config.has_firmware() ? "present" : "absent";

  const Topology topology = topology_of(config);
  Digest wiring;
  for (const AddressRange& range : topology.ranges()) wiring.add(range.name).add(range.base).add(range.bytes);
  for (const Interrupt& interrupt : topology.interrupts()) wiring.add(interrupt.name).add(interrupt.source);
  for (const Manager& manager : topology.managers()) wiring.add(manager.name).add(manager.source);
  for (const EventPort& port : topology.ports()) wiring.add(port.name).add(port.number);
  constexpr std::size_t kDigitsShown = 8;
  facts["soc.dma"] = topology.has_port("dma") ? "true" : "false";
  facts["the digest of its addresses, interrupts and event ports"] = wiring.hex().substr(0, kDigitsShown);
  const std::vector<std::string> plugins = plugins_of(config);
  facts["its list of plug-ins"] = fmt::format("[{}]", fmt::join(plugins, ", "));
  for (const std::string& name : plugins) {
    facts[fmt::format("the digest of the plug-in '{}'", name)] =
        Digest().add_file(plugin_libraries().at(name)).hex().substr(0, kDigitsShown);
    for (const std::string& key : state_keys_of(name)) facts[key] = to_toml(registry().find_key(key)->get(config));
  }
}

void add_programs(const RunPlan& plan, Identity::Facts& facts) {
  std::vector<bool> is_a_program(plan.images.size());
  Digest marks;
  for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
    const CoreConfig& core = plan.config.cores[hart];
    Digest program = Digest().add(plan.starts[hart].value_or(0));
    if (plan.starts[hart]) {
      const Image& image = plan.images[plan.programs[hart]];
      add_content(program, core.runs_in_background() ? without_settings(image) : image);
      is_a_program[plan.programs[hart]] = true;
    }
    for (const std::string& argument : core.args) program.add(argument);
    for (const std::string& file : core.files) program.add_file(file);
    facts[fmt::format("the program of core {}, with its arguments and files,", hart)] = program.hex();
    marks.add(core.begin_symbol).add(core.end_symbol);
  }
  facts[kRegionMarks] = marks.hex();

  Digest rest;
  for (std::size_t index = 0; index < plan.images.size(); ++index) {
    const Image& image = plan.images[index];
    if (!is_a_program[index]) add_content(rest, image.name == kStubName ? without_settings(image) : image);
  }
  facts[plan.config.boots_linux() ? "the system or its job, which has the commands, the files, coreN.ways, and the "
                                    "firmware's halt channels, counters and queue,"
                                  : "what is loaded beside the cores' programs"] = rest.hex();
}

void add_input(const std::vector<std::string>& lines, Identity::Facts& facts) {
  if (!lines.empty()) facts["the use of console.input"] = "present";
  for (std::size_t index = 0; index < lines.size(); ++index)
    facts[input_line_fact(index)] = Digest().add(lines[index]).hex();
}

}  // namespace

std::string input_line_fact(std::size_t index) {
  return fmt::format("line {} of console.input, which has been sent,", index + 1);
}

Identity identity_of(const RunPlan& plan) {
  Identity identity{.soc = {{kPurpose, "one run's own"}}};
  add_soc(plan, identity.soc);
  add_programs(plan, identity.programs);
  add_input(plan.config.part<ConsoleConfig>().input, identity.programs);
  if (plan.firmware) {
    Digest firmware;
    add_content(firmware, *plan.firmware);
    identity.firmware = firmware.add(plan.firmware->meta).hex();
  }
  return identity;
}

Identity shared_identity_of(const RunPlan& plan) {
  return {.soc = {{kPurpose, "shared"}, {"soc.cores", std::to_string(plan.config.soc.cores)}}};
}

std::optional<std::string> difference(const Identity& saved, const Identity& run) {
  for (const auto& [name, value] : saved.soc) {
    const auto found = run.soc.find(name);
    if (found == run.soc.end() || found->second == value) continue;
    return fmt::format("is from another SoC: {} is {} there, and {} here", name, value, found->second);
  }
  for (const auto& [name, digest] : saved.programs) {
    const auto found = run.programs.find(name);
    if (found == run.programs.end() || found->second != digest)
      return fmt::format("is from other programs: {} is not the same", name);
  }
  return std::nullopt;
}

}  // namespace vp::snapshot
