#include "platform/guest/compiler.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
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

Command full_command(const CompileJob& job) {
  const fs::path sdk = data_dir() / "firmware" / "sdk";
  Command command = target_command(job.processor);
  command.insert(command.end(), {"--specs=picolibc.specs", "-nostartfiles", "-O2", "-g", "-I", sdk / "include"});
  command.insert(command.end(), job.flags.begin(), job.flags.end());
  if (job.processor == Processor::kPe) {
    // Code that outgrows the ISPM is for the loader to report, with both sizes.
    command.insert(command.end(), {"-Wl,--no-check-sections", "-T", sdk / "pe.ld", sdk / "pe_start.S"});
  } else {
    command.insert(command.end(), {"-T", sdk / "host.ld", sdk / "host_start.S", sdk / "host_console.c"});
  }
  // A relative path could start with a dash, and would then be read as a flag.
  for (const fs::path& source : job.sources) {
    command.push_back(source.native().starts_with('-') || source.native().starts_with('@') ? "." / source : source);
  }
  return command;
}

bool succeeds(Command command) {
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ); error != 0) {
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
  const fs::path elf = scratch.path() / "program.elf";
  Command with_output = command;
  with_output.insert(with_output.end(), {"-o", elf});
  if (!succeeds(std::move(with_output))) {
    throw InputError("the program does not build", {.where = job.name, .hint = "see the compiler's messages above"});
  }
  return built_[command] = read_elf(elf, job.name, job.processor);
}

}  // namespace vp
