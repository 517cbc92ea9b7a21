#include "platform/guest/compiler.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "platform/guest/elf_reader.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

// With _zicsr in -march, GCC would silently pick libraries that use floating point; the older ISA spec implies it.
ToolCommand target_command(Processor processor) {
  if (processor == Processor::kPe)
    return {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", "-march=rv32imc", "-mabi=ilp32"};
  return {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", "-march=rv64imac", "-mabi=lp64", "-mcmodel=medany"};
}

constexpr const char* kProgramFile = "program.elf";
constexpr const char* kMessagesFile = "messages.txt";

ToolCommand full_command(const CompileJob& job) {
  const fs::path sdk = data_dir() / "firmware" / "sdk";
  ToolCommand command = target_command(job.processor);
  command.insert(command.end(), {"--specs=picolibc.specs", "-nostartfiles", "-O2", "-g", "-ffunction-sections", "-I",
                                 sdk / "include"});
  // A relative path could start with a dash, and would then be read as a flag.
  for (const fs::path& source : job.sources) {
    command.push_back(source.native().starts_with('-') || source.native().starts_with('@') ? "." / source : source);
  }
  command.insert(command.end(), job.flags.begin(), job.flags.end());
  if (!job.own_script.empty()) {
    command.insert(command.end(), {"-T", job.own_script});
  } else if (job.loadable) {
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

}  // namespace

std::string compiler_command(Processor processor) { return fmt::to_string(fmt::join(target_command(processor), " ")); }

const Image& Compiler::build(const CompileJob& job) {
  const ToolCommand command = full_command(job);
  if (const auto found = built_.find(command); found != built_.end()) return found->second;

  for (const fs::path& source : job.sources) {
    if (access(source.c_str(), R_OK) != 0) {
      throw InputError(fmt::format("cannot open the program: {}", std::strerror(errno)),
                       {.where = source, .hint = "check the path"});
    }
  }
  const ScratchFolder scratch;
  const std::optional<std::string> digest = digests_.of(command, scratch.path());
  const std::optional<fs::path> cached = digest ? cache_.find(*digest) : std::nullopt;
  const fs::path folder = cached && fs::exists(*cached / kProgramFile) ? *cached : scratch.path();
  const bool builds = folder == cached || tool_succeeds(command, {"-o", folder / kProgramFile}, folder / kMessagesFile);
  std::fputs(read_bytes(folder / kMessagesFile).c_str(), stderr);
  if (!builds)
    throw InputError("the program does not build", {.where = job.name, .hint = "see the compiler's messages above"});
  // A source that was saved meanwhile must not be filed under its old content.
  const bool keeps = digest && !cached && digest == digests_.of(command, scratch.path());
  if (keeps) cache_.store(*digest, folder);
  Image image = read_elf(folder / kProgramFile, job.name, job.processor);
  if (folder != cached) {
    const std::optional<fs::path> kept = keeps ? cache_.find(*digest) : std::nullopt;
    image.file = kept ? fs::absolute(*kept / kProgramFile) : fs::path();
  }
  return built_[command] = std::move(image);
}

}  // namespace vp
