#include "platform/instruments/linux/driver_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "common/input_error.h"
#include "platform/guest/sources.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/linux/job.h"
#include "platform/instruments/linux/linux_config.h"
#include "platform/instruments/linux/system.h"
#include "platform/sim/firmware.h"

namespace vp::linux {
namespace {

/// Of firmware/linux/driver/halt_vectors.S.
constexpr const char* kHaltVectors = "apmu_halt_vectors";

std::string ways_command(const RunConfig& config) {
  const auto cores = std::span(config.cores).first(config.soc.cores);
  if (std::ranges::all_of(cores, [](const CoreConfig& core) { return core.ways.empty(); })) return "";
  std::string command = "/bin/apmu ways";
  for (const CoreConfig& core : cores) command += fmt::format(" {:#x}", config.permitted_ways(core.ways));
  return command + " || exit\n";
}

std::string start_command(const RunPlan& plan) {
  std::uint32_t counters = 0;
  for (const CounterOwner& owner : plan.counter_owners) counters |= owner.counters;
  return fmt::format("/bin/apmu start {:#x} {:#x} {:#x} || exit\n",
                     plan.config.has_firmware() ? plan.halt_channels() : 0, counters,
                     plan.firmware->find(symbols::kQueue).value_or(Image::Symbol()).address);
}

void add_components(Compiler& compiler, RunPlan& plan) {
  for (const std::filesystem::path& source : expand_globs(plan.config.part<LinuxConfig>().components)) {
    const std::vector<std::uint8_t>& bytes =
        plan.loadables.emplace_back(build_loadable(compiler, plan.config, source)).segments.front().bytes;
    const std::string path = fmt::format("/root/{}.bin", source.stem().string());
    if (!plan.part<Job>().files.try_emplace(path, bytes.begin(), bytes.end()).second)
      throw InputError(fmt::format("two files would be {}", path), {.where = source, .hint = "rename one"});
  }
}

}  // namespace

void plan_driver(Compiler& compiler, RunPlan& plan) {
  add_components(compiler, plan);
  Job& job = plan.part<Job>();
  job.start += ways_command(plan.config);
  // With a kernel that lacks the driver, the firmware runs from cycle 0 and cannot halt.
  if (plan.firmware) plan.driver_code = plan.images[kKernelImage].find(kHaltVectors);
  if (plan.driver_code) job.start += start_command(plan);
}

}  // namespace vp::linux
