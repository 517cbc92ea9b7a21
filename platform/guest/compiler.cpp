#include "platform/guest/compiler.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/output_file.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"
#include "platform/guest/image_file.h"
#include "platform/guest/sources.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

// With _zicsr in -march, GCC would silently pick libraries that use floating point; the older ISA spec implies it.
ToolCommand target_command(Processor processor, std::string_view isa) {
  if (processor == Processor::kPe)
    return {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", "-march=rv32imc", "-mabi=ilp32"};
  return {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", fmt::format("-march={}", isa),
          isa == kRv64Gc ? "-mabi=lp64d" : "-mabi=lp64", "-mcmodel=medany"};
}

/// What host_whole_calls.c wraps.
constexpr std::array kWholeCalls = {"vfprintf", "vfscanf", "puts",  "fputs",  "fputc", "putc",
                                    "fwrite",   "fgets",   "fread", "perror", "sbrk",  "exit"};

/// Looked up once, since a sweep describes thousands of builds.
const fs::path& firmware_folder() {
  static const fs::path kFolder = data_dir() / "firmware" / "";
  return kFolder;
}

fs::path sdk_file(const char* name) { return firmware_folder() / "sdk" / name; }

bool is_ours(const fs::path& source) { return source.native().starts_with(firmware_folder().native()); }

ToolCommand driver_for(const CompileJob& job) {
  if (job.for_linux) return {kLinuxCompiler, "-static", "-fno-pie", "-O2", "-g", "-I", sdk_file("include")};
  ToolCommand driver = target_command(job.processor, job.isa);
  driver.insert(driver.end(), {"--specs=picolibc.specs", "--specs=" + sdk_file("assembly.specs").string(),
                               "--specs=" + sdk_file("cxx.specs").string(), "-nostartfiles", "-O2", "-g",
                               "-ffunction-sections", "-I", sdk_file("include")});
  return driver;
}

fs::path script_of(const CompileJob& job) {
  if (!job.own_script.empty()) return job.own_script;
  return sdk_file(job.loadable ? "loadable.ld" : job.processor == Processor::kPe ? "pe.ld" : "host.ld");
}

/// The SDK's sources that are linked with the job's.
std::vector<fs::path> runtime_of(const CompileJob& job) {
  if (!job.own_script.empty() || job.loadable) return {};
  if (job.for_linux) return {sdk_file(job.full_runtime ? "process.c" : "process_start.c")};
  if (job.processor == Processor::kPe) return {sdk_file("pe_start.S"), sdk_file("pe_runtime.c"), sdk_file("pe_log.c")};
  std::vector<fs::path> sources = {sdk_file("host_start.S"), sdk_file("host_console.c"), sdk_file("host_files.c"),
                                   sdk_file("host_time.c")};
  if (job.shared) sources.insert(sources.end(), {sdk_file("host_lock.c"), sdk_file("host_whole_calls.c")});
  if (job.full_runtime) {
    sources.insert(sources.end(), {sdk_file("host_heap.c"), sdk_file("host_string.S"), sdk_file("host_cxx.c"),
                                   sdk_file("host_streams.c")});
  }
  return sources;
}

/// The flags that choose how code is generated, and the SDK's own macros. The user's language, warnings, headers and
/// macros are not meant for the SDK, and could break it.
std::vector<std::string> flags_for_sdk(const std::vector<std::string>& flags) {
  constexpr std::array kShared = {"-O", "-f", "-m", "-g", "-Wa,", "-DVP_", "-UVP_"};
  constexpr std::array kOnlyForCxx = {"-frtti", "-fno-rtti", "-fpermissive", "-fno-threadsafe-statics",
                                      "-fno-use-cxa-atexit"};
  std::vector<std::string> shared;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    // These take the next argument.
    const bool is_pair = (*flag == "-D" || *flag == "-U" || flag->starts_with("-X")) && flag + 1 != flags.end();
    const std::string whole = is_pair ? flag[0] + flag[1] : *flag;
    if (is_pair) ++flag;
    if (std::ranges::count(kOnlyForCxx, whole) != 0) continue;
    if (std::ranges::any_of(kShared, [&whole](const char* prefix) { return whole.starts_with(prefix); }))
      shared.push_back(whole);
  }
  return shared;
}

BuildStep link_step(const CompileJob& job) {
  const auto adds_headers = [](const std::string& flag) {
    return flag.starts_with("-I") || flag.starts_with("-i") || flag.starts_with("--include");
  };
  BuildStep step{
      .driver = driver_for(job),
      .arguments = {},
      .flags = job.flags,
      .is_users = !std::ranges::all_of(job.sources, is_ours) || std::ranges::any_of(job.flags, adds_headers)};
  std::vector<std::string>& arguments = step.arguments;
  // A relative path could start with a dash, and would then be read as a flag.
  for (const fs::path& source : job.sources) {
    arguments.push_back(source.native().starts_with('-') || source.native().starts_with('@') ? "." / source : source);
    if (is_ours(source) && source.extension() == ".S") step.objects.try_emplace(source);
  }
  arguments.insert(arguments.end(), job.flags.begin(), job.flags.end());
  // Code that outgrows the ISPM is for the loader to report, with both sizes.
  if (script_of(job) == sdk_file("pe.ld")) arguments.emplace_back("-Wl,--no-check-sections");
  if (job.shared) arguments.push_back(fmt::format("-Wl,--wrap={}", fmt::join(kWholeCalls, ",--wrap=")));
  if (std::ranges::count(runtime_of(job), sdk_file("host_streams.c")) != 0)
    arguments.emplace_back("-Wl,--wrap=fdopen,--wrap=fclose");
  if (job.for_linux) {
    arguments.insert(arguments.end(), {job.full_runtime ? "-pthread" : "-nostartfiles", "-lm"});
  } else {
    arguments.insert(arguments.end(), {"-T", script_of(job)});
  }
  for (const fs::path& source : runtime_of(job)) {
    arguments.insert(arguments.end(), {"-xnone", source});
    step.objects.try_emplace(source);
  }
  return step;
}

ToolCommand command_of(const BuildStep& step) {
  ToolCommand command = step.driver;
  command.insert(command.end(), step.arguments.begin(), step.arguments.end());
  return command;
}

std::string state_of_tools(const ToolCommand& driver) {
  constexpr std::string_view kSpecs = "--specs=";
  ToolCommand questions = {"-print-prog-name=cc1", "-print-prog-name=as", "-print-prog-name=ld"};
  std::set<std::string> files;
  for (const std::string& option : driver) {
    if (!option.starts_with(kSpecs)) continue;
    const std::string file = option.substr(kSpecs.size());
    if (file.starts_with('/')) {
      files.insert(file);
    } else {
      questions.push_back("-print-file-name=" + file);
    }
  }
  for (const std::string& question : questions) {
    const std::string answer = run_tool({driver.front()}, {question}).out;
    files.insert(answer.substr(0, answer.find('\n')));
  }
  return state_of(files);
}

/// The likely causes of a failed build that the compiler's messages do not name.
std::vector<std::string> notes_on_failure(const CompileJob& job, const std::string& messages) {
  std::vector<std::string> notes;
  if (job.for_linux) {
    if (std::ranges::any_of(job.sources, is_cxx_file))
      notes.emplace_back("for C++, install Debian's g++-riscv64-linux-gnu, and add -lstdc++ to the core's flags");
    return notes;
  }
  if (std::ranges::any_of(job.sources, is_cxx_file)) {
    notes.emplace_back(
        "C++ has the C library, as in <stdio.h>, and <new>, but no other standard header, no exceptions and no RTTI");
  }
  if (messages.find("multiple definition of `_start'") != std::string::npos) {
    notes.emplace_back(
        "the SDK has _start, and calls main; link a program with its own _start yourself, and give the ELF file");
  }
  if (messages.find("-float modules with ") != std::string::npos) {
    notes.emplace_back("all objects must pass floats in the same way: coreN.isa rv64gc has lp64d, and the others lp64");
  }
  if (job.isa == kRv64Im && messages.find("undefined reference to `__atomic") != std::string::npos)
    notes.emplace_back("rv64im has no atomics, which a program on several harts needs too: set coreN.isa to rv64imac");
  return notes;
}

}  // namespace

BuildFlags build_flags(const CompileJob& job) {
  const BuildStep step = link_step(job);
  BuildFlags flags{step.driver, command_of(step)};
  std::ranges::copy_if(job.flags, std::back_inserter(flags.compile),
                       [](const std::string& flag) { return !flag.starts_with("-Wl,"); });
  std::erase(flags.compile, "-nostartfiles");
  std::erase(flags.link, "-xnone");
  for (std::vector<std::string>* command : {&flags.compile, &flags.link}) command->erase(command->begin());
  return flags;
}

std::string compiler_command(Processor processor) {
  return fmt::to_string(fmt::join(target_command(processor, kRv64Gc), " "));
}

std::string Compiler::key_of(const BuildStep& step) {
  std::string& tools = tools_[step.driver.front()];
  if (tools.empty()) tools = state_of_tools(step.driver);
  Digest key = Digest().add(tools);
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "SOURCE_DATE_EPOCH"}) {
    const char* value = std::getenv(variable);
    key.add(value != nullptr ? value : "");
  }
  ToolCommand command = step.driver;
  for (const std::string& argument : step.arguments) {
    if (!step.objects.contains(argument)) command.push_back(argument);
  }
  for (const std::string& argument : command_of(step)) key.add(argument);
  for (const auto& [source, object] : step.objects) key.add(object);
  if (!step.is_users) return key.hex();
  // The headers of the last build say nothing of a new one that hides one of them, or that __has_include now finds.
  const std::string rules = run_tool(command, {"-M", "-MF", "-"}).out;
  // The compiler lists neither a precompiled header nor the one that it stands for.
  std::set<std::string> precompiled;
  for (const std::string& header : prerequisites(rules)) precompiled.insert(header + ".gch");
  return key.add(fs::current_path().native()).add(rules).add(state_of(precompiled)).hex();
}

Build Compiler::run(const BuildStep& step, const CompileJob& job) {
  const std::string key = key_of(step);
  if (std::optional<Build> cached = find_build(key)) {
    std::fputs(cached->messages.c_str(), stderr);
    return std::move(*cached);
  }

  const ScratchFolder scratch;
  ToolCommand command = step.driver;
  for (const std::string& argument : step.arguments) {
    const auto object = step.objects.find(argument);
    command.push_back(argument);
    if (object == step.objects.end()) continue;
    command.back() = scratch.path() / (fs::path(argument).filename() += ".o");
    OutputFile file(command.back());
    file.write(object->second);
    file.close();
  }
  const fs::path output = scratch.path() / "program.elf";
  command.insert(command.end(), {"-o", output});
  TracedBuild traced = trace_build(command, step.flags, scratch.path());
  std::fputs(traced.messages.c_str(), stderr);
  if (!traced.succeeded) {
    scratch.blame_if_full(traced.messages);
    throw InputError("the program does not build", {.where = job.name,
                                                    .notes = notes_on_failure(job, traced.messages),
                                                    .hint = "see the compiler's messages above"});
  }
  if (key != key_of(step)) traced.inputs.reset();
  Build build{read_bytes(output), traced.messages};
  build.file = store_build(key, build, traced.inputs);
  return build;
}

const std::string& Compiler::object_of(const fs::path& source, const CompileJob& job) {
  const std::vector<std::string> flags = flags_for_sdk(job.flags);
  BuildStep step{.driver = driver_for(job), .arguments = flags, .flags = flags};
  step.arguments.insert(step.arguments.end(), {"-c", source});
  std::string& object = objects_[command_of(step)];
  if (object.empty()) object = run(step, job).elf;
  return object;
}

const Image& Compiler::build(const CompileJob& job) {
  BuildStep step = link_step(job);
  const ToolCommand command = command_of(step);
  if (const auto found = built_.find(command); found != built_.end()) return found->second;

  for (const fs::path& source : job.sources) {
    if (access(source.c_str(), R_OK) != 0) {
      throw InputError(fmt::format("cannot open the program: {}", std::strerror(errno)),
                       {.where = source, .hint = "check the path"});
    }
  }
  for (auto& [source, object] : step.objects) object = object_of(source, job);
  const Build build = run(step, job);
  if (!build.file.empty()) return built_[command] = read_elf(build.file, job.name, job.processor);

  const ScratchFolder scratch;
  write_whole_file(scratch.path() / "program.elf", build.elf);
  Image image = read_elf(scratch.path() / "program.elf", job.name, job.processor);
  image.file.clear();
  return built_[command] = std::move(image);
}

}  // namespace vp
