#include "platform/instruments/host/semihosting.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace vp::host {
namespace {

// clang-format off
enum Operation : std::uint64_t {
  kOpen = 0x01, kClose = 0x02, kWriteC = 0x03, kWrite0 = 0x04, kWriteFile = 0x05, kReadFile = 0x06, kReadC = 0x07,
  kIsError = 0x08, kIsTty = 0x09, kSeek = 0x0A, kFlen = 0x0C, kTmpnam = 0x0D, kRemove = 0x0E, kRename = 0x0F,
  kClock = 0x10, kTime = 0x11, kSystem = 0x12, kErrno = 0x13, kGetCmdline = 0x15, kHeapInfo = 0x16, kExit = 0x18,
  kExitExtended = 0x20, kElapsed = 0x30, kTickFreq = 0x31,
};
// clang-format on

constexpr std::uint64_t kFailure = ~std::uint64_t{0};
constexpr std::uint64_t kApplicationExit = 0x20026;
/// picolibc's clock() takes ticks for microseconds.
constexpr std::uint64_t kTicksPerSecond = 1'000'000;
/// An exit can carry a code, and `:tt` opens standard error too.
constexpr std::string_view kFeatures = "SHFB\x03";

/// The modes are r, r+, w, w+, a and a+, each without and with b.
std::uint64_t open_by_mode(const Caller& caller, const std::string& path, std::uint64_t mode) {
  const std::uint64_t letter = mode / 4;
  const bool plus = (mode & 2) != 0;
  const bool writes = letter != 0 || plus;
  if (letter > 2) throw CallError{EINVAL};
  if (path == ":tt") return caller.files.open_console();
  if (path == ":semihosting-features") return writes ? throw CallError{EACCES} : caller.files.open_constant(kFeatures);
  return caller.files.open(caller.inputs, path,
                           {.reads = letter == 0 || plus,
                            .writes = writes,
                            .creates = letter != 0,
                            .truncates = letter == 1,
                            .appends = letter == 2});
}

/// picolibc's start-up code has this argv[0] of its own, and takes the whole command line for arguments.
bool names_itself(const Image& program) {
  return std::ranges::any_of(program.segments, [](const Image::Segment& segment) {
    constexpr std::string_view kName("program-name\0", 13);
    const std::string_view bytes(reinterpret_cast<const char*>(segment.bytes.data()), segment.bytes.size());
    return bytes.find(kName) != std::string_view::npos;
  });
}

void put_command_line(const Caller& caller, Address block) {
  const RunPlan& plan = caller.run.plan;
  const auto words =
      std::span(caller.inputs.arguments()).subspan(names_itself(plan.images[plan.programs[caller.hart]]) ? 1 : 0);
  const std::string line = fmt::to_string(fmt::join(words, " "));
  const auto [buffer, room] = caller.memory.words<2>(block);
  if (line.size() >= room) {
    // Start-up code would go on without any argument.
    if (!line.empty())
      caller.run.warn(fmt::format("the arguments take {} bytes, and the guest has room for {}", line.size() + 1, room));
    throw CallError{E2BIG};
  }
  caller.memory.write(buffer, line + '\0');
  caller.memory.put(block + sizeof buffer, std::uint64_t{line.size()});
}

void exit_by_block(const Caller& caller, Address block) try {
  const auto [reason, code] = caller.memory.words<2>(block);
  caller.exit(reason == kApplicationExit ? code : 1);
} catch (const CallError&) {
  throw Unserved(fmt::format(
      "made the semihosting call SYS_EXIT with {:#x} in a1; on RV64 that must be the address of a reason and a code",
      block));
}

}  // namespace

std::uint64_t Semihosting::ticks(const Simulation& run) const {
  return earlier_ticks_ + run.soc.clock.duration(run.now()).value() / sc_core::sc_time(1, sc_core::SC_US).value();
}

void Semihosting::serialize(Archive& archive, const Simulation& run) {
  std::uint64_t reached = ticks(run);
  archive(errno_, reached);
  if (archive.restores()) earlier_ticks_ = reached;
}

std::uint64_t Semihosting::call(const Caller& caller, std::uint64_t operation, Address parameter) try {
  return perform(caller, operation, parameter);
} catch (const CallError& error) {
  errno_ = error.number;
  return kFailure;
}

std::uint64_t Semihosting::perform(const Caller& caller, std::uint64_t operation, Address parameter) {
  const GuestMemory& memory = caller.memory;
  GuestFiles& files = caller.files;
  const auto first_word = [&] { return memory.words<1>(parameter)[0]; };
  switch (operation) {
    case kOpen: {
      const auto [name, mode, size] = memory.words<3>(parameter);
      return open_by_mode(caller, caller.path(name, size), mode);
    }
    case kClose:
      files.close(first_word());
      return 0;
    case kWriteC:
      files.print(memory.read(parameter, 1));
      return 0;
    case kWrite0:
      files.print(memory.text(parameter, kMostOutputBytes));
      return 0;
    case kWriteFile:
    case kReadFile: {  // These give how many bytes are left over, even after an error.
      const auto [descriptor, buffer, count] = memory.words<3>(parameter);
      try {
        return count - (operation == kReadFile ? caller.read(descriptor, buffer, count)
                                               : caller.write(descriptor, buffer, count));
      } catch (const CallError& error) {
        errno_ = error.number;
        return count;
      }
    }
    case kReadC:  // It has no answer for the end of the input, so the caller would read on for ever.
      throw Unserved("made the semihosting call SYS_READC, but the console has no input; list a file in coreN.files");
    case kIsError:
      return first_word() >> 63;
    case kIsTty:
      return files.is_console(first_word()) ? 1 : 0;
    case kSeek: {
      const auto [descriptor, position] = memory.words<2>(parameter);
      files.seek(descriptor, static_cast<std::int64_t>(position), SEEK_SET);
      return 0;
    }
    case kFlen:
      return files.size(first_word());
    case kRemove: {
      const auto [name, size] = memory.words<2>(parameter);
      files.remove(caller.inputs, caller.path(name, size));
      return 0;
    }
    case kRename: {
      const auto [from, from_size, to, to_size] = memory.words<4>(parameter);
      files.rename(caller.inputs, caller.path(from, from_size), caller.path(to, to_size));
      return 0;
    }
    case kClock:
      return ticks(caller.run) / (kTicksPerSecond / 100);
    case kTime:
      return ticks(caller.run) / kTicksPerSecond;
    case kElapsed:
      memory.put(parameter, ticks(caller.run));
      return 0;
    case kTickFreq:
      return kTicksPerSecond;
    case kErrno:
      return errno_;
    case kGetCmdline:
      put_command_line(caller, parameter);
      return 0;
    case kHeapInfo:  // Zeros leave the heap and the stack to the linker script. picolibc passes them, and no pointer.
      if (const Address block = first_word(); block != 0) memory.put(block, std::array<Address, 4>{});
      return 0;
    case kExit:
    case kExitExtended:
      exit_by_block(caller, parameter);
      return 0;
    default:
      throw Unserved(fmt::format("made the semihosting call {:#x}{}, which is not served", operation,
                                 operation == kSystem   ? " (SYS_SYSTEM)"
                                 : operation == kTmpnam ? " (SYS_TMPNAM)"
                                                        : ""));
  }
}

}  // namespace vp::host
