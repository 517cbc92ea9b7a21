#include "platform/instruments/linux/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/input_error.h"
#include "common/shell.h"
#include "common/text.h"
#include "platform/guest/inputs.h"
#include "platform/guest/sources.h"
#include "platform/instruments/linux/linux_config.h"
#include "platform/instruments/linux/process_file.h"
#include "platform/instruments/linux/system.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/firmware.h"

namespace vp::linux {
namespace {

/// What is compiled here has code addresses of its own, so that a PC names one function.
Address base_of(std::size_t number) { return 0x1000'0000 + number * 0x100'0000; }
constexpr std::size_t kMostPrograms = 64;
constexpr std::string_view kLaunchPrefix = "/./.";

std::string program_path(const std::filesystem::path& program) {
  return "/usr/bin/" +
         (is_source_file(program) || program.extension() == ".elf" ? program.stem() : program.filename()).string();
}

std::size_t install(Compiler& compiler, RunPlan& plan, const std::string& path, Image image) {
  connect_to_queue(compiler, plan, image, std::filesystem::path(image.name).parent_path());
  image.is_process = true;
  plan.images.push_back(std::move(image));
  return plan.part<Job>().programs[path] = plan.images.size() - 1;
}

void add_core_program(Compiler& compiler, RunPlan& plan, unsigned hart) {
  const CoreConfig& core = plan.config.cores[hart];
  const bool is_linked = !is_built_in(core.program) && !is_source_file(core.program);
  if (is_linked) check_takes_no_sources(core);
  if (!core.exit_symbol.empty() || core.heap_bytes != 0 || core.isa != kAutoIsa) {
    throw InputError(
        fmt::format("a process of Linux has no use for core{0}.exit, core{0}.heap_bytes or core{0}.isa", hart),
        {.hint = "drop the key; linux.memory_bytes is for all processes"});
  }
  std::string path = program_path(expand_globs({core.program}).front());
  if (plan.part<Job>().programs.contains(path)) path += fmt::format(".core{}", hart);
  Image image = is_linked ? read_process(core.program) : build_workload(compiler, plan, hart, base_of(hart));
  plan.roi_symbols[hart] = find_roi_symbols(image, core);
  plan.programs[hart] = install(compiler, plan, path, std::move(image));
}

void add_listed_programs(Compiler& compiler, RunPlan& plan) {
  const std::vector<std::filesystem::path> programs = expand_globs(plan.config.part<LinuxConfig>().programs);
  if (programs.size() > kMostPrograms) {
    throw InputError(
        fmt::format("linux.programs names {} programs, and the limit is {}", programs.size(), kMostPrograms),
        {.hint = "give some as linux.files, or bring an initramfs"});
  }
  std::size_t number = VP_MAX_CORES;
  for (const std::filesystem::path& program : programs) {
    const std::string path = program_path(program);
    if (plan.part<Job>().programs.contains(path))
      throw InputError(fmt::format("two programs would be {}", path),
                       {.where = program, .hint = "rename one, or name it once"});
    CompileJob job = process_job(plan.config, program, base_of(number++));
    job.sources = {program};
    install(compiler, plan, path, is_source_file(program) ? compiler.build(job) : read_process(program));
  }
}

void add_files(RunPlan& plan) {
  std::vector<std::string> named = plan.config.part<LinuxConfig>().files;
  for (const CoreConfig& core : std::span(plan.config.cores).first(plan.config.soc.cores))
    named.insert(named.end(), core.files.begin(), core.files.end());
  const std::vector<std::filesystem::path> paths = expand_globs(named);
  const ProgramInputs inputs({}, {paths.begin(), paths.end()});
  for (const auto& [name, bytes] : inputs.files()) plan.part<Job>().files["/root/" + name] = bytes;
}

/// Empty for a core with nothing to do.
std::string script_of(const RunPlan& plan, unsigned hart) {
  const CoreConfig& core = plan.config.cores[hart];
  const Job& job = plan.part<Job>();
  std::string script;
  // Through eval, so that a stray quote cannot take the next command with it.
  for (const std::string& command : core.commands) script += fmt::format("eval {} || exit\n", shell_word(command));
  if (core.program == kIdleProgram) return script;
  const std::string path = shell_word(job.path_of(plan.programs[hart]));
  std::string call = fmt::format("{}exec -a {} {}{}", job.before_exec[hart], path, kLaunchPrefix, path);
  for (const std::string& argument : core.args) call += ' ' + shell_word(argument);
  return script + (core.repeat ? fmt::format("while :; do ({}) || exit; done\n", call) : call + '\n');
}

}  // namespace

const std::string& Job::path_of(std::size_t image) const {
  return std::ranges::find(programs, image, [](const auto& entry) { return entry.second; })->first;
}

bool is_launch_path(std::string_view path) { return path.starts_with(kLaunchPrefix); }

void plan_job(Compiler& compiler, RunPlan& plan) {
  for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
    if (plan.config.cores[hart].program != kIdleProgram) add_core_program(compiler, plan, hart);
  }
  add_listed_programs(compiler, plan);
  add_files(plan);
}

Image job_image(const RunPlan& plan) {
  const Job& job = plan.part<Job>();
  VpJob header{};
  header.is_loaded = 1;
  std::map<std::string, std::string> files = job.files;
  for (const auto& [path, image] : job.programs) {
    const Image& program = plan.images[image];
    files[path] = process_file(program, /*stripped=*/is_built_in(program.name) || is_source_file(program.name));
  }
  if (!job.start.empty()) files[VP_JOB_START_SCRIPT] = job.start;
  if (!job.finish.empty()) files[VP_JOB_FINISH_SCRIPT] = job.finish;
  for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
    const CoreConfig& core = plan.config.cores[hart];
    std::string script = script_of(plan, hart);
    if (script.empty()) continue;
    files[VP_JOB_CORE_SCRIPT + std::to_string(hart)] = std::move(script);
    (core.runs_in_background() || core.repeat ? header.background : header.foreground) |= 1U << hart;
    if (core.runs_in_background()) header.stressors |= 1U << hart;
  }
  header.files = files.size();

  std::vector<VpJobFile> table;
  std::string bytes(sizeof header + files.size() * sizeof table[0], '\0');
  // Aligned, since the core traps on other accesses.
  const auto append = [&bytes](const std::string& piece) {
    const auto offset = static_cast<std::uint32_t>((bytes.size() / sizeof(Address) + 1) * sizeof(Address));
    bytes.resize(offset);
    bytes += piece;
    return offset;
  };
  for (const auto& [path, data] : files)
    table.push_back({append(path), append(data), static_cast<std::uint32_t>(data.size())});
  if (const Address room = std::min<Address>(VP_LINUX_JOB_BYTES, plan.config.part<LinuxConfig>().memory_bytes / 2);
      bytes.size() > room) {
    throw InputError(fmt::format("the programs and files have {} bytes, and there is room for {}",
                                 with_commas(bytes.size()), with_commas(room)),
                     {.notes = {"they may fill half of linux.memory_bytes, up to 64 MiB"},
                      .hint = "bring fewer, or an initramfs of your own"});
  }
  std::memcpy(bytes.data(), &header, sizeof header);
  std::ranges::copy(std::as_bytes(std::span(table)), reinterpret_cast<std::byte*>(&bytes[sizeof header]));
  return raw_image(kJobName, VP_LINUX_JOB, bytes);
}

}  // namespace vp::linux
