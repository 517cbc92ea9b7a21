#include "platform/instruments/profile/uprobes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "common/input_error.h"
#include "common/shell.h"
#include "firmware/linux/layout.h"
#include "firmware/linux/uprobe_totals.h"
#include "models/bus/check.h"
#include "models/isa/disassemble.h"
#include "models/isa/instruction.h"
#include "platform/instruments/linux/job.h"
#include "platform/instruments/linux/process_file.h"
#include "platform/sim/core_memory.h"

namespace vp {
namespace {

/// As Linux 6.1 decides, which takes c.addiw for RV32's c.jal. It would accept the probe, and then never place it.
bool linux_refuses(std::uint32_t word) {
  struct Pattern {
    std::uint32_t mask;
    std::uint32_t bits;
  };
  constexpr std::array<Pattern, 7> kRefused = {{{0x7F, 0x73},        // System instructions
                                                {0x7F, 0x0F},        // Fences
                                                {0xE003, 0x2001},    // c.addiw
                                                {0xE003, 0xA001},    // c.j
                                                {0xE003, 0xC001},    // c.beqz
                                                {0xE003, 0xE001},    // c.bnez
                                                {0xE07F, 0x8002}}};  // c.jr, c.jalr, c.ebreak
  return std::ranges::any_of(kRefused,
                             [word](const Pattern& pattern) { return (word & pattern.mask) == pattern.bits; });
}

void check_entry(const Image& program, const FunctionShape& shape) {
  if (linux::code_in_file(program, shape.entry()).is_writable) {
    throw InputError(fmt::format("'{}' lies in a writable segment, where Linux puts no uprobe", shape.name),
                     {.where = program.name, .hint = R"(link code and data apart, or use profile.method = "pe")"});
  }
  const std::uint32_t word = program.code_word(shape.entry());
  std::string why;
  if (shape.routines.front().loops_to_entry) why = "a loop leads back to it, so each turn would count as a call";
  if (linux_refuses(word)) {
    const std::uint32_t first = (word & 3) == 3 ? word : word & 0xFFFF;
    why = fmt::format("Linux refuses a uprobe on this encoding of '{}'",
                      isa::disassemble(first, shape.entry(), isa::Isa::kRv64Gc));
  }
  if (why.empty()) return;
  throw InputError(fmt::format("a uprobe cannot be put on the first instruction of '{}'", shape.name),
                   {.where = program.name,
                    .notes = {why},
                    .hint = R"(compile with -fpatchable-function-entry=1, or use profile.method = "pe")"});
}

}  // namespace

void add_uprobes(RunPlan& plan, const ProfilePlan& profile) {
  const unsigned core = profile.core;
  const Image& program = plan.images[plan.programs[core]];
  if (plan.config.cores[core].repeat || plan.config.cores[core].runs_in_background()) {
    throw InputError(fmt::format("uprobes are added up when the program ends, and that of core {} never does", core),
                     {.where = program.name, .hint = R"(use profile.method = "pe")"});
  }
  if (profile.functions.size() > VP_MAX_UPROBES) {
    throw InputError(fmt::format("the method 'uprobe' takes {} functions at most", VP_MAX_UPROBES),
                     {.where = program.name, .hint = "profile fewer at a time"});
  }

  auto& job = plan.part<linux::Job>();
  // Through a descriptor, since tracefs has no quoting for a path.
  job.start += fmt::format("exec 9<{}\n", shell_word(job.path_of(plan.programs[core])));
  const auto write = [&job](std::string_view text, std::string_view file) {
    job.start += fmt::format("echo {} >>/sys/kernel/tracing/{} || exit\n", text, file);
  };
  std::string addresses;
  std::set<Address> probed;
  for (const ProfilePlan::Function& function : profile.functions) {
    const Address entry = function.shape.entry();
    check_entry(program, function.shape);
    addresses += fmt::format(" {:#x}", entry);
    if (!probed.insert(entry).second) continue;
    for (const char* event : {"p:vp/entry", "r:vp/return"})
      write(fmt::format("{} /proc/self/fd/9:{:#x}", event, linux::code_in_file(program, entry).offset),
            "uprobe_events");
  }
  // For 28,000 calls. Otherwise every CPU would get a buffer.
  write("2048", fmt::format("per_cpu/cpu{}/buffer_size_kb", core));
  write("1", "events/vp/enable");
  job.before_exec[core] += "echo $$ >/etc/job/pid\n";
  job.finish += fmt::format("read -r pid </etc/job/pid; /bin/uprobe_totals {} $pid{} || exit\n", core, addresses);
}

FunctionResults uprobe_results(Soc& soc, const RunConfig& config, const ProfilePlan& profile) {
  constexpr std::uint64_t kNanosecondsPerMicrosecond = 1000;
  std::array<std::uint8_t, sizeof(VpUprobeTotals)> bytes{};
  check(CoreMemory(soc).read(profile.core, VP_LINUX_UPROBE_TOTALS, bytes), "the uprobes' totals are not in memory");
  const auto totals = std::bit_cast<VpUprobeTotals>(bytes);
  FunctionResults results;
  for (std::size_t index = 0; index < profile.functions.size(); ++index) {
    const auto& [calls, nanoseconds, depth] = totals.functions[index];
    FunctionResult& result = results[profile.functions[index].shape.name];
    result.measured.calls = calls;
    result.measured.events.cycles =
        static_cast<std::int64_t>(nanoseconds * config.soc.clock.megahertz / kNanosecondsPerMicrosecond);
    result.has_events = false;
    result.unfinished_calls = depth;
    if (depth != 0) result.partial.insert(kUnseenReturns);
    if (totals.is_whole == 0) result.partial.insert(kLostReadings);
  }
  return results;
}

}  // namespace vp
