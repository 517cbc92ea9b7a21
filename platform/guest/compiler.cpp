#include "platform/guest/compiler.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "platform/guest/elf_reader.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

// With _zicsr in -march, GCC would silently pick libraries that use floating point; the older ISA spec implies it.
Command target_command(Processor processor) {
  if (processor == Processor::kPe)
    return {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", "-march=rv32imc", "-mabi=ilp32"};
  return {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", "-march=rv64imac", "-mabi=lp64", "-mcmodel=medany"};
}

constexpr const char* kProgramFile = "program.elf";
constexpr const char* kMessagesFile = "messages.txt";

Command full_command(const CompileJob& job) {
  const fs::path sdk = data_dir() / "firmware" / "sdk";
  Command command = target_command(job.processor);
  command.insert(command.end(), {"--specs=picolibc.specs", "-nostartfiles", "-O2", "-g", "-ffunction-sections", "-I",
                                 sdk / "include"});
  // A relative path could start with a dash, and would then be read as a flag.
  for (const fs::path& source : job.sources) {
    command.push_back(source.native().starts_with('-') || source.native().starts_with('@') ? "." / source : source);
  }
  command.insert(command.end(), job.flags.begin(), job.flags.end());
  if (job.loadable) {
    command.insert(command.end(), {"-T", sdk / "loadable.ld"});
  } else if (job.processor == Processor::kPe) {
    // Code that outgrows the ISPM is for the loader to report, with both sizes.
    command.insert(command.end(), {"-Wl,--no-check-sections", "-T", sdk / "pe.ld", sdk / "pe_start.S",
                                   sdk / "pe_runtime.c", sdk / "pe_log.c"});
  } else {
    command.insert(command.end(), {"-T", sdk / "host.ld", sdk / "host_start.S", sdk / "host_console.c",
                                   sdk / "host_files.c", sdk / "host_time.c"});
  }
  return command;
}

/// Both of the program's output streams go to `output`.
bool succeeds(Command command, const Command& more, const fs::path& output) {
  command.insert(command.end(), more.begin(), more.end());
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    throw InputError(
        fmt::format("cannot run {}: {}", command[0], std::strerror(error)),
        {.hint = "install gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf, as scripts/setup does"});
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waiting for the compiler");
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

/// What would be the file in `FILE`, `-TFILE` or `--option=FILE`.
std::string_view file_in(std::string_view argument) {
  if (argument.starts_with("-T")) return argument.substr(2);
  return argument.starts_with('-') ? argument.substr(argument.find('=') + 1) : argument;
}

/// Of the command, the files that it names and the preprocessed sources, which hold every header and the
/// compiler's version. None if the preprocessor fails, or the build reads files that neither shows.
std::optional<std::string> digest_of(const Command& command, const fs::path& scratch) {
  const fs::path output = scratch / "preprocessed";
  if (!succeeds(command, {"-E", "-dD"}, output)) return std::nullopt;
  const std::string sources = read_bytes(output);
  fs::remove(output);
  if (sources.find(".incbin") != std::string::npos || sources.find(".include") != std::string::npos)
    return std::nullopt;
  Digest digest;
  digest.add(sources);
  for (const std::string& argument : command) {
    digest.add(argument);
    for (const std::string_view piece :
         argument.starts_with("-Wl,") ? split(argument, ',') : std::vector<std::string_view>{argument}) {
      if (piece.starts_with("-L") || piece.starts_with("--library-path") || piece.starts_with('@')) return std::nullopt;
      const fs::path file = file_in(piece);
      std::error_code ignored;
      if (fs::is_regular_file(file, ignored)) digest.add_file(file);
    }
  }
  return digest.hex();
}

}  // namespace

std::string compiler_command(Processor processor) { return fmt::to_string(fmt::join(target_command(processor), " ")); }

const Image& Compiler::build(const CompileJob& job) {
  const Command command = full_command(job);
  if (const auto found = built_.find(command); found != built_.end()) return found->second;

  for (const fs::path& source : job.sources) {
    if (access(source.c_str(), R_OK) != 0) {
      throw InputError(fmt::format("cannot open the program: {}", std::strerror(errno)),
                       {.where = source, .hint = "check the path"});
    }
  }
  const ScratchFolder scratch;
  const std::optional<std::string> digest = digest_of(command, scratch.path());
  const std::optional<fs::path> cached = digest ? cache_.find(*digest) : std::nullopt;
  const fs::path folder = cached && fs::exists(*cached / kProgramFile) ? *cached : scratch.path();
  const bool builds = folder == cached || succeeds(command, {"-o", folder / kProgramFile}, folder / kMessagesFile);
  std::fputs(read_bytes(folder / kMessagesFile).c_str(), stderr);
  if (!builds)
    throw InputError("the program does not build", {.where = job.name, .hint = "see the compiler's messages above"});
  // A source that was saved meanwhile must not be filed under its old content.
  if (digest && !cached && digest == digest_of(command, scratch.path())) cache_.store(*digest, folder);
  return built_[command] = read_elf(folder / kProgramFile, job.name, job.processor);
}

}  // namespace vp
