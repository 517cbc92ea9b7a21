#include "platform/sim/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/data_dir.h"
#include "models/bus/check.h"
#include "models/memory/llc_directory.h"
#include "platform/guest/inputs.h"
#include "platform/instruments/profile/probes.h"

namespace vp {
namespace {

constexpr Address kStubBase = Address{VP_DRAM_BASE} + VP_DRAM_SIZE - kProgramBytes;

CompileJob job_at(std::string name, unsigned main_hart, Address base, bool shared) {
  CompileJob job{
      .name = std::move(name),
      .sources = {},
      .flags = {fmt::format("-DVP_MAIN_HART={}", main_hart), fmt::format("-Wl,--defsym=VP_LINK_BASE={:#x}", base)},
      .shared = shared};
  if (!shared) job.flags.emplace_back("-DVP_ONE_HART");
  return job;
}

Image build_ours(Compiler& compiler, CompileJob job, const std::vector<std::string>& files,
                 const std::vector<std::string>& flags) {
  for (const std::string& file : files) job.sources.push_back(data_dir() / "firmware" / "host" / file);
  // A loop that became a call of memset or memcpy would no longer make the accesses that it was written to make.
  job.flags.insert(job.flags.end(), {"-Wall", "-Wextra", "-fno-tree-loop-distribute-patterns"});
  job.flags.insert(job.flags.end(), flags.begin(), flags.end());
  return compiler.build(job);
}

void set(Image& image, std::string_view symbol, const std::vector<std::uint32_t>& words) {
  check(image.set_words(symbol, words), "a built-in program lacks one of its symbols");
}

std::uint32_t permitted_ways(const RunConfig& config, unsigned hart) {
  std::uint32_t ways = 0;
  for (const unsigned way : config.cores[hart].ways) ways |= 1U << way;
  return ways != 0 ? ways : (1U << config.soc.llc.ways) - 1;
}

VisionJob vision_job(const RunConfig& config, const std::string& kernel) {
  if (kernel == "mser") return mser_job(config.mser);
  if (kernel == "sift") return sift_job(config.sift);
  if (kernel == "stitch") return stitch_job(config.stitch);
  return disparity_job(config.disparity);
}

Image build_vision(Compiler& compiler, RunPlan& plan, unsigned hart, const CompileJob& job) {
  const std::string& kernel = plan.config.cores[hart].program;
  VisionJob vision = vision_job(plan.config, kernel);
  Image image = build_ours(compiler, job, {kernel + ".c"}, vision.flags);
  for (const GuestArray& input : vision.inputs) set(image, input.symbol, input.words);
  plan.expected[hart] = std::move(vision.compute_outputs);
  return image;
}

Image build_users(Compiler& compiler, const CoreConfig& core, CompileJob job) {
  std::vector<std::string> arguments = {std::filesystem::path(core.program).stem()};
  arguments.insert(arguments.end(), core.args.begin(), core.args.end());
  const ProgramInputs inputs(std::move(arguments), core.files);

  job.sources.insert(job.sources.begin(), core.program);
  job.sources.insert(job.sources.end(), core.sources.begin(), core.sources.end());
  for (const std::string& folder : core.includes) job.flags.insert(job.flags.end(), {"-I", folder});
  job.flags.push_back(fmt::format("-Wl,--defsym=VP_INPUT_BYTES={}", inputs.room()));
  job.flags.insert(job.flags.end(), core.flags.begin(), core.flags.end());
  Image image = compiler.build(job);
  if (const auto place = image.find("vp_inputs"))
    check(image.set_bytes(place->address, inputs.bytes_at(place->address)), "no room for the inputs");
  return image;
}

Image build_paging(Compiler& compiler, const CoreConfig& core, const CompileJob& job) {
  Image image = build_ours(compiler, job, {"paging.c"}, {});
  if (core.accesses != 0) set(image, "vp_param_accesses", {core.accesses});
  return image;
}

Image build_copy(Compiler& compiler, const RunConfig& config, unsigned hart, const CompileJob& job) {
  Image image = build_ours(compiler, job, {"copy.c"}, {fmt::format("-DCOPY_BYTES={}", config.stressor.mm_bytes / 2)});
  if (const std::uint32_t words = config.cores[hart].accesses; words != 0) set(image, "vp_param_accesses", {words});
  return image;
}

Image build_stressor(Compiler& compiler, const RunConfig& config, unsigned hart, const CompileJob& job) {
  const CoreConfig& core = config.cores[hart];
  const std::uint32_t bytes = core.program.starts_with("mm_") ? config.stressor.mm_bytes : config.stressor.llc_bytes;
  Image image = build_ours(compiler, job, {"stressor.c"},
                           {fmt::format("-DSTRESSOR_BYTES={}", bytes),
                            fmt::format("-DSTRESSOR_WRITES={:d}", core.program.ends_with("_rw"))});
  // The steady state comes once the partition, or the buffer if that is smaller, has been swept, and the L1 has written
  // back the lines that it held meanwhile.
  constexpr std::uint32_t kL1Margin = 512;
  const std::uint32_t partition_lines = std::popcount(permitted_ways(config, hart)) * config.soc.llc.sets;
  set(image, "vp_param_warm_up_accesses", {std::min(partition_lines, bytes / kLlcLineBytes) + kL1Margin});
  set(image, "vp_param_accesses", {core.accesses});
  return image;
}

}  // namespace

bool is_built_in(const std::string& program) { return std::ranges::count(kBuiltInPrograms, program) != 0; }

bool is_c_file(const std::string& program) { return program.ends_with(".c"); }

Image build_workload(Compiler& compiler, RunPlan& plan, unsigned hart, Address base) {
  const std::string& program = plan.config.cores[hart].program;
  CompileJob job = job_at(program, hart, base, plan.config.bare_harts > 1 || plan.config.boots_from_rom());
  if (plan.config.profile.on_core() && hart == plan.config.profiled_core()) add_probes(job, plan.config.profile);
  if (!is_built_in(program)) return build_users(compiler, plan.config.cores[hart], job);
  job.flags.insert(job.flags.end(), plan.config.cores[hart].flags.begin(), plan.config.cores[hart].flags.end());
  if (program == "paging") return build_paging(compiler, plan.config.cores[hart], job);
  if (program == "copy") return build_copy(compiler, plan.config, hart, job);
  return plan.config.cores[hart].is_stressor() ? build_stressor(compiler, plan.config, hart, job)
                                               : build_vision(compiler, plan, hart, job);
}

Image build_stub(Compiler& compiler, const RunPlan& plan) {
  // All harts run it, but it has no constructor or thread-local variable, and calls no library.
  Image stub = build_ours(compiler, job_at(std::string(kStubName), 0, kStubBase, /*shared=*/false),
                          {"stub.c", "halt_handler.S"}, {});
  std::vector<std::uint32_t> entries;
  std::vector<std::uint32_t> forbidden_ways;
  std::uint32_t background = 0;
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    entries.push_back(plan.starts[hart].value_or(0));
    forbidden_ways.push_back(~permitted_ways(plan.config, hart) & ((1U << plan.config.soc.llc.ways) - 1));
    if (plan.config.cores[hart].runs_in_background()) background |= 1U << hart;
  }
  set(stub, "vp_param_entry", entries);
  set(stub, "vp_param_forbidden_ways", forbidden_ways);
  set(stub, "vp_param_background", {background});
  set(stub, "vp_param_regulated", {plan.config.has_firmware() ? 1U : 0U});
  return stub;
}

}  // namespace vp
