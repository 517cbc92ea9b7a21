// boot.mode = "linux": the cores boot Debian's kernel, and their programs are its processes.

#include <fmt/core.h>

#include <algorithm>

#include "common/input_error.h"
#include "common/whole_file.h"
#include "models/bus/archive.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/console/console_config.h"
#include "platform/instruments/linux/booted_state.h"
#include "platform/instruments/linux/device_tree.h"
#include "platform/instruments/linux/driver_plan.h"
#include "platform/instruments/linux/job.h"
#include "platform/instruments/linux/linux_config.h"
#include "platform/instruments/linux/panic_watch.h"
#include "platform/instruments/linux/process_watch.h"
#include "platform/instruments/linux/system.h"
#include "platform/instruments/linux/task_watch.h"
#include "platform/sim/registry.h"

namespace vp::linux {
namespace {

std::vector<Key> linux_keys() {
  constexpr std::int64_t kMemoryStep = 64 << 20;
  return {
      {"linux.programs", of_type(Type::kPaths), field_of(&LinuxConfig::programs),
       "C files or static programs for `/usr/bin`, besides those of the cores"},
      {"linux.files", of_type(Type::kPaths), field_of(&LinuxConfig::files), "Files for `/root`, where commands start"},
      {"linux.components", of_type(Type::kPaths), field_of(&LinuxConfig::components),
       "Loadable components for `apmu install`: `NAME.c` is built as `/root/NAME.bin`"},
      {"linux.memory_bytes", multiples(kMemoryStep, VP_LINUX_JOB - VP_DRAM_BASE), field_of(&LinuxConfig::memory_bytes),
       "The DRAM that the kernel is given"},
      {"linux.kernel", of_type(Type::kFile), field_of(&LinuxConfig::kernel), "A `vmlinux` or `Image` in place of ours"},
      {"linux.tree", of_type(Type::kFile), field_of(&LinuxConfig::tree),
       "A `.dts` or `.dtb` in place of the generated tree"},
      {"linux.initramfs", of_type(Type::kFile), field_of(&LinuxConfig::initramfs),
       "An archive in place of ours. Its `/init` decides what runs"},
      {"linux.bootargs", of_type(Type::kText), field_of(&LinuxConfig::bootargs),
       "The kernel's arguments, in place of the tree's"},
  };
}

bool has_job(const RunConfig& config) { return config.boots_linux() && config.part<LinuxConfig>().initramfs.empty(); }

void check_keys(const RunConfig& config) {
  const auto& own = config.part<LinuxConfig>();
  const auto any_core = [&](auto test) {
    return std::ranges::any_of(std::span(config.cores).first(config.soc.cores), test);
  };
  const bool asks_for_job = !own.programs.empty() || !own.files.empty() || !own.components.empty() ||
                            any_core([](const CoreConfig& core) { return !core.commands.empty(); });
  if (!config.boots_linux()) {
    if (!asks_for_job && !own.replaces_a_part()) return;
    throw InputError("coreN.commands and the linux.* keys need Linux", {.hint = "set boot.mode = \"linux\""});
  }
  if (config.bare_harts > 1)
    throw InputError("under Linux a program starts on core 0",
                     {.hint = "drop --harts; soc.cores is the number of CPUs"});
  const auto ends = [](const CoreConfig& core) {
    return core.program == kIdleProgram ? !core.commands.empty() : !core.runs_in_background() && !core.repeat;
  };
  const auto has_program = [](const CoreConfig& core) { return core.program != kIdleProgram; };
  if (any_core(has_program) && !any_core(ends) && config.max_cycles == 0 && !has_console_input(config)) {
    throw InputError("no core has a program or commands that end, so the run never would",
                     {.hint = "give a core some, or set max_cycles, or add --console"});
  }
  if (!has_job(config) && (asks_for_job || any_core(has_program))) {
    throw InputError(
        "with linux.initramfs its own /init decides what runs, so programs, files and commands would be lost",
        {.where = own.initramfs, .hint = "put them into the archive, or drop linux.initramfs"});
  }
}

bool place(Compiler& compiler, RunPlan& plan, PreparedRun& /*run*/) {
  check_keys(plan.config);
  if (!plan.config.boots_linux()) return false;
  plan.images = system_images(plan.config);
  const Image& opensbi = plan.images[kOpenSbiImage];
  plan.tohost_addresses = {opensbi.symbols.at(symbols::kToHost).address};
  for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
    plan.starts[hart] = opensbi.entry;
    plan.programs[hart] = kKernelImage;
  }
  if (!has_job(plan.config)) return true;
  plan.tohost_addresses.push_back(kToHostAddress);
  plan.measure_addresses.push_back(kMeasureAddress);
  plan.warm_flags = kWarmFlagsAddress;
  plan_job(compiler, plan);
  plan_driver(compiler, plan);
  return true;
}

// Only now are the programs' parameters and the other instruments' lines in place.
void add_job(RunPlan& plan, PreparedRun& /*run*/) {
  if (has_job(plan.config)) plan.images.push_back(job_image(plan));
}

void get_ready(RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener) {
  if (!plan.config.boots_linux()) return;
  write_whole_file(folder / kTreeFile, device_tree_source(plan.config));
  skip_boot(plan, listener);
}

/// Tells /init of input, and asks for a shell. That is no part of the job's image, so a snapshot can be restored with
/// --console.
class ShellRequest final : public Instrument {
 public:
  explicit ShellRequest(Simulation& run) : run_(run) {}

  void start() override {
    const RunConfig& config = run_.plan.config;
    if (began_without_input_ && !config.part<ConsoleConfig>().input.empty())
      run_.warn("the snapshot was saved without console.input, so commands that had begun do not get it");
    began_without_input_ |= !has_console_input(config);
    run_.soc.poke32(kInputAddress, has_console_input(config) ? 1 : 0);
    // A script's input is for the commands, if there are any.
    const bool has_commands = run_.soc.peek32(VP_LINUX_JOB + offsetof(VpJob, foreground)) != 0;
    run_.soc.poke32(kShellAddress, config.debug.console || (has_console_input(config) && !has_commands) ? 1 : 0);
  }

  void serialize(Archive& archive) override {
    archive.part("the job's input", [&] { archive(began_without_input_); });
  }

 private:
  Simulation& run_;
  bool began_without_input_ = false;
};

}  // namespace
}  // namespace vp::linux

namespace vp {

void register_linux(Registry& registry) {
  registry.add_keys(linux::linux_keys());
  registry.instruments.push_back({.files = {linux::kTreeFile},
                                  .place = linux::place,
                                  .confirm = linux::add_job,
                                  .rehearse = linux::get_ready,
                                  .attach = [](Simulation& run) {
                                    return run.plan.config.boots_linux() ? attach<linux::PanicWatch>(run) : nullptr;
                                  }});
  registry.instruments.push_back({.attach = [](Simulation& run) {
    return linux::has_job(run.plan.config) ? attach<linux::ShellRequest>(run) : nullptr;
  }});
  registry.instruments.push_back({.attach = [](Simulation& run) {
    return linux::has_job(run.plan.config) ? attach<linux::ProcessWatch>(run) : nullptr;
  }});
  registry.instruments.push_back({.attach = [](Simulation& run) {
    return run.plan.config.boots_linux() ? attach<linux::TaskWatch>(run) : nullptr;
  }});
}

}  // namespace vp
