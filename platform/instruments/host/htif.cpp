#include "platform/instruments/host/htif.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <vector>

#include "firmware/sdk/htif_calls.h"
#include "models/bus/archive.h"

namespace vp::host {
namespace {

using CallWords = std::array<std::uint64_t, VP_HTIF_WORDS>;

// A request's top 16 bits: its device and its command.
constexpr unsigned kPayloadBits = 48;
constexpr std::uint64_t kSystemCall = 0x0000;
constexpr std::uint64_t kGetCharacter = 0x0100;
constexpr std::uint64_t kPutCharacter = 0x0101;

OpenMode mode_of_flags(std::uint64_t flags) {
  const std::uint64_t access = flags & 3;
  return {.reads = access != 1,
          .writes = access != 0,
          .creates = (flags & VP_HTIF_CREATE) != 0,
          .exclusive = (flags & VP_HTIF_EXCLUSIVE) != 0,
          .truncates = (flags & VP_HTIF_TRUNCATE) != 0,
          .appends = (flags & VP_HTIF_APPEND) != 0};
}

VpHtifStat status_of(GuestFiles& files, std::uint64_t descriptor) {
  constexpr std::uint64_t kBlockBytes = 512;
  VpHtifStat status{};
  status.mode = (files.is_console(descriptor) ? S_IFCHR : S_IFREG) | S_IRUSR | S_IWUSR;
  status.links = 1;
  status.size = files.size(descriptor);
  status.block_bytes = kBlockBytes;
  status.blocks = (status.size + kBlockBytes - 1) / kBlockBytes;
  return status;
}

/// argc, argv with its null, an empty environment, and then the strings.
void put_arguments(const Caller& caller, Address buffer, std::uint64_t room) {
  const std::vector<std::string>& arguments = caller.inputs.arguments();
  std::vector<std::uint64_t> table = {arguments.size()};
  const std::uint64_t table_bytes = (arguments.size() + 3) * sizeof table[0];
  std::string strings;
  for (const std::string& argument : arguments) {
    table.push_back(buffer + table_bytes + strings.size());
    strings.append(argument).push_back('\0');
  }
  table.resize(arguments.size() + 3);
  if (table_bytes + strings.size() > room) throw CallError{ENOMEM};
  caller.memory.write(buffer, std::string(reinterpret_cast<const char*>(table.data()), table_bytes) + strings);
}

/// Each path comes behind a folder's descriptor, which means nothing here.
std::uint64_t make_system_call(const Caller& caller, const CallWords& words) {
  GuestFiles& files = caller.files;
  switch (words[0]) {
    case VP_HTIF_OPENAT:
      return files.open(caller.inputs, caller.path(words[2], words[3]), mode_of_flags(words[4]));
    case VP_HTIF_CLOSE:
      files.close(words[1]);
      return 0;
    case VP_HTIF_LSEEK:
      return files.seek(words[1], static_cast<std::int64_t>(words[2]), words[3]);
    case VP_HTIF_READ:
      return caller.read(words[1], words[2], words[3]);
    case VP_HTIF_WRITE:
      return caller.write(words[1], words[2], words[3]);
    case VP_HTIF_PREAD:
      return caller.read(words[1], words[2], words[3], words[4]);
    case VP_HTIF_PWRITE:
      return caller.write(words[1], words[2], words[3], words[4]);
    case VP_HTIF_FSTAT:
      caller.memory.put(words[2], status_of(files, words[1]));
      return 0;
    case VP_HTIF_UNLINKAT:
      files.remove(caller.inputs, caller.path(words[2], words[3]));
      return 0;
    case VP_HTIF_RENAMEAT:
      files.rename(caller.inputs, caller.path(words[2], words[3]), caller.path(words[5], words[6]));
      return 0;
    case VP_HTIF_EXIT:
      caller.exit(words[1]);
      return 0;
    case VP_HTIF_ARGUMENTS:
      put_arguments(caller, words[1], words[2]);
      return 0;
    default:
      throw Unserved(fmt::format(
          "asked HTIF for the system call {}, which is not served; those that are: openat, close, lseek, read, write, "
          "pread, pwrite, fstat, unlinkat, renameat, exit and getmainvars",
          words[0]));
  }
}

void proxy_system_call(const Caller& caller, Address block) {
  CallWords words{};
  try {
    words = caller.memory.words<VP_HTIF_WORDS>(block);
  } catch (const CallError&) {
    throw Unserved(
        fmt::format("stored {:#x} to tohost, which is not the physical address of an HTIF system call; only (code << "
                    "1) | 1 ends a run",
                    block));
  }
  try {
    caller.memory.put(block, make_system_call(caller, words));
  } catch (const CallError& error) {
    caller.memory.put(block, std::int64_t{-error.number});
  }
}

}  // namespace

void Htif::take(const Caller& caller, std::uint64_t request) {
  try {
    for (const Address word : {tohost_, fromhost_.value_or(tohost_)}) memory_.words<1>(word);
  } catch (const CallError&) {
    throw Unserved("made a request of HTIF, which cannot be answered unless tohost and fromhost are in memory");
  }
  const std::uint64_t command = request >> kPayloadBits;
  taken_.push_back({caller.run.now() + kAnswerCycles, command == kSystemCall});
  if (command == kSystemCall) {
    proxy_system_call(caller, request);
  } else if (command == kPutCharacter) {
    caller.run.print_for_guest(std::string(1, static_cast<char>(request)));
  } else if (command != kGetCharacter) {  // There is no input, so that is never answered.
    throw Unserved(fmt::format(
        "stored {:#x} to tohost: HTIF's device {}, command {} is not served, only its system calls and its console",
        request, command >> 8, command & 0xFF));
  }
}

Cycle Htif::due() const { return std::min(taken_.empty() ? kNever : taken_.front().due, retry_); }

void Htif::answer(Cycle now) try {
  for (; !taken_.empty() && taken_.front().due <= now; taken_.pop_front()) {
    if (taken_.size() == 1) memory_.put(tohost_, std::uint64_t{0});
    if (taken_.front().is_answered && fromhost_) ++answers_;
  }
  if (answers_ != 0 && memory_.words<1>(*fromhost_)[0] == 0) {
    memory_.put(*fromhost_, std::uint64_t{1});
    --answers_;
  }
  retry_ = answers_ != 0 ? now + kAnswerCycles : kNever;
} catch (const CallError&) {  // They were in the LLC's scratchpad, which the guest has given up since.
  taken_.clear();
  retry_ = kNever;
}

void Htif::serialize(Archive& archive) {
  archive(answers_);
  if (archive.restores() && answers_ != 0) retry_ = kAnswerCycles;
}

}  // namespace vp::host
