#include "platform/sim/build_programs.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "models/bus/check.h"
#include "platform/guest/inputs.h"
#include "platform/guest/sources.h"
#include "platform/guest/symbols.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

CompileJob job_at(std::string name, unsigned main_hart, Address base, bool shared) {
  CompileJob job{
      .name = std::move(name),
      .sources = {},
      .flags = {fmt::format("-DVP_MAIN_HART={}", main_hart), fmt::format("-Wl,--defsym=VP_LINK_BASE={:#x}", base)},
      .shared = shared,
      .isa = std::string(kRv64Imac)};
  if (!shared) job.flags.emplace_back("-DVP_ONE_HART");
  return job;
}

/// A built-in program, or an example where it was installed and with nothing added.
bool is_shipped(const CoreConfig& core) {
  if (registry().find_workload(core.program) != nullptr) return true;
  std::error_code absent;
  return core.sources.empty() && std::filesystem::equivalent(std::filesystem::path(core.program).parent_path(),
                                                             data_dir() / "firmware" / "examples", absent);
}

/// A program that is known to have no floats is spared turning the FPU on.
std::string isa_of(const CoreConfig& core, bool may_have_floats) {
  if (core.isa != kAutoIsa) return core.isa;
  return std::string(may_have_floats && !flags_avoid_fpu(core.flags) ? kRv64Gc : kRv64Imac);
}

Image build_recipe(Compiler& compiler, CompileJob job, const Recipe& recipe) {
  for (const std::filesystem::path& source : recipe.sources) job.sources.push_back(data_dir() / source);
  // A loop that became a call of memset or memcpy would no longer make the accesses that it was written to make.
  job.flags.insert(job.flags.end(), {"-Wall", "-Wextra", "-fno-tree-loop-distribute-patterns"});
  job.flags.insert(job.flags.end(), recipe.flags.begin(), recipe.flags.end());
  Image image = compiler.build(job);
  for (GuestArray input : recipe.inputs) {
    if (const auto place = image.find(input.symbol); place && input.holds_pointers) {
      for (std::size_t low = 0; low < input.words.size(); low += 2) input.words[low] += place->address;
    }
    check(image.set_words(input.symbol, input.words), "a built-in program lacks one of its symbols");
  }
  return image;
}

Image build_users(Compiler& compiler, const CoreConfig& core, CompileJob job) {
  std::vector<std::string> paths = {core.program};
  paths.insert(paths.end(), core.sources.begin(), core.sources.end());
  const std::vector<std::filesystem::path> sources = expand_globs(paths);
  std::vector<std::string> arguments = {sources.front().stem()};
  arguments.insert(arguments.end(), core.args.begin(), core.args.end());
  const ProgramInputs inputs(std::move(arguments), core.files);

  job.sources.insert(job.sources.begin(), sources.front());
  job.sources.insert(job.sources.end(), sources.begin() + 1, sources.end());
  for (const std::string& folder : core.includes) job.flags.insert(job.flags.end(), {"-I", folder});
  job.flags.push_back(fmt::format("-Wl,--defsym=VP_INPUT_BYTES={}", inputs.room()));
  if (core.repeat) job.flags.push_back(fmt::format("-Wl,--defsym=VP_ARGUMENT_BYTES={}", inputs.argument_bytes()));
  job.flags.insert(job.flags.end(), core.flags.begin(), core.flags.end());
  Image image = compiler.build(job);
  if (const auto place = image.find(symbols::kInputs))
    check(image.set_bytes(place->address, inputs.bytes_at(place->address)), "no room for the inputs");
  return image;
}

}  // namespace

Address slot_bytes(const RunConfig& config) {
  return std::min(kProgramBytes, (kStubBase - VP_DRAM_BASE) / config.soc.cores);
}

Address room_for(const RunConfig& config, const CoreConfig& core) {
  // For the code, variables, input files and stacks.
  constexpr Address kLeastBesideHeap = kProgramBytes / 2;
  const Address slot = slot_bytes(config);
  return (core.heap_bytes + kLeastBesideHeap + slot - 1) / slot * slot;
}

void add_soc_flags(const RunConfig& config, CompileJob& job) {
  const Topology topology = topology_of(config);
  if (topology.has_port("dma")) job.flags.emplace_back("-DVP_HAS_DMA");
  if (const std::uint32_t megahertz = config.soc.clock.megahertz; megahertz != ClockConfig().megahertz)
    job.flags.push_back(fmt::format("-DVP_CLOCK_MHZ={}", megahertz));
  const unsigned cores = config.soc.cores;
  if (cores != VP_BOARD_CORES) job.flags.push_back(fmt::format("-DVP_NUM_CORES={}", cores));
  if (cores <= VP_BOARD_CORES) return;
  std::uint32_t evu_ports = 0;
  for (const EventPort& port : topology.ports()) {
    if (port.is_evu() && port.core) evu_ports |= port.number << 4 * *port.core;
  }
  job.flags.insert(job.flags.end(),
                   {fmt::format("-DVP_EVU_PORTS={:#x}", evu_ports), fmt::format("-Wl,--defsym=VP_STACKS={}", cores)});
}

CompileJob process_job(const RunConfig& config, const std::string& name, Address base) {
  CompileJob job{.name = name,
                 .sources = {},
                 .flags = {fmt::format("-Wl,--build-id=none,-Ttext-segment={:#x}", base)},
                 .full_runtime = true,
                 .for_linux = true};
  add_soc_flags(config, job);
  return job;
}

CompileJob program_job(const RunConfig& config, unsigned hart, Address base) {
  const CoreConfig& core = config.cores[hart];
  if (config.boots_linux()) return process_job(config, core.program, base);
  CompileJob job = job_at(core.program, hart, base, config.bare_harts > 1 || config.boots_from_rom());
  add_soc_flags(config, job);
  if (const Address room = room_for(config, core); core.heap_bytes != 0 || room != kProgramBytes) {
    job.flags.push_back(
        fmt::format("-Wl,--defsym=VP_HEAP_BYTES={},--defsym=VP_PROGRAM_BYTES={}", core.heap_bytes, room));
  }
  if (core.repeat) job.flags.insert(job.flags.end(), {"-DVP_REPEAT", "-Wl,--defsym=VP_REPEAT=1"});
  job.full_runtime = !is_shipped(core);
  job.isa = isa_of(core, job.full_runtime);
  if (!job.full_runtime) return job;
  // picolibc declares clock_gettime() and its clocks only for a system that says it has them.
  job.flags.insert(job.flags.end(),
                   {"-D_POSIX_TIMERS", "-D_POSIX_MONOTONIC_CLOCK", "-D_POSIX_CPUTIME", "-D_POSIX_THREAD_CPUTIME"});
  return job;
}

void check_takes_no_sources(const CoreConfig& core) {
  if (core.sources.empty() && core.includes.empty() && core.flags.empty()) return;
  throw InputError("this program is linked already, so it can take no sources, includes or flags",
                   {.where = core.program, .hint = "give its source files instead, as the core's program and sources"});
}

void keep_first_values(Image& image) {
  const Address first = image.symbols.at(symbols::kVariables).address;
  const Address end = image.symbols.at(symbols::kVariablesEnd).address;
  check(image.set_bytes(image.symbols.at(symbols::kFirstValues).address, image.bytes_at(first, end - first)),
        "no room for the first values");
}

Image build_workload(Compiler& compiler, RunPlan& plan, unsigned hart, Address base) {
  const CoreConfig& core = plan.config.cores[hart];
  CompileJob job = program_job(plan.config, hart, base);
  for (const InstrumentSpec& spec : registry().instruments) {
    if (spec.link) spec.link(plan.config, hart, job);
  }
  const Workload* workload = registry().find_workload(core.program);
  if (workload == nullptr) return build_users(compiler, core, job);
  job.flags.insert(job.flags.end(), core.flags.begin(), core.flags.end());
  const Recipe recipe = workload->recipe(plan.config, hart);
  if (job.for_linux && recipe.needs_bare_metal) {
    throw InputError(
        fmt::format("with these settings {} needs machine mode or physical addresses, so it cannot run under Linux",
                    core.program),
        {.hint = fmt::format("choose another core{}.program, or set boot.mode = \"direct\"", hart)});
  }
  if (job.for_linux) job.full_runtime = false;
  plan.expected[hart] = recipe.compute_outputs;
  job.isa = isa_of(core, recipe.has_floats);
  return build_recipe(compiler, job, recipe);
}

Image build_stub(Compiler& compiler, const RunPlan& plan) {
  std::vector<std::uint32_t> entries;
  std::vector<std::uint32_t> forbidden_ways;
  std::uint32_t background = 0;
  for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
    entries.push_back(plan.starts[hart].value_or(0));
    forbidden_ways.push_back(~plan.config.permitted_ways(hart) & ((1U << plan.config.soc.llc.ways) - 1));
    if (plan.config.cores[hart].runs_in_background()) background |= 1U << hart;
  }
  std::vector<std::string> flags;
  // A program on its own expects the threshold as reset leaves it.
  if (plan.config.bare_harts != 0) flags.emplace_back("-DPLIC_THRESHOLD=0");
  forbidden_ways.resize(entries.size() + entries.size() % 2);
  // All harts run it, but it has no constructor or thread-local variable, and calls no library.
  CompileJob job = job_at(std::string(kStubName), 0, kStubBase, /*shared=*/false);
  add_soc_flags(plan.config, job);
  if (plan.config.soc.cores > VP_BOARD_CORES)
    job.flags.push_back(fmt::format("-DVP_HALT_CHANNELS={}", plan.halt_channels()));
  return build_recipe(compiler, job,
                      {.sources = {"firmware/host/stub.c", "firmware/host/halt_handler.S"},
                       .flags = flags,
                       .inputs = {{"vp_param_entry", entries},
                                  {"vp_param_forbidden_ways", forbidden_ways},
                                  {"vp_param_background", {background}},
                                  {"vp_param_has_firmware", {plan.config.has_firmware() ? 1U : 0U}}}});
}

}  // namespace vp
