#include "platform/instruments/profile/probes.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <utility>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "firmware/host/probes.h"
#include "models/isa/instruction.h"
#include "platform/instruments/profile/spool.h"
#include "platform/soc/soc.h"

namespace vp {
namespace {

using ProbeBytes = std::array<std::uint8_t, sizeof(VpProbe)>;
constexpr std::uint16_t kCompressedBreakpoint = 0x9002;

void displace_entry(Image& program, const FunctionShape& shape, VpProbe& probe) {
  const std::uint32_t word = program.code_word(probe.entry);
  const isa::Instruction first = isa::decode(word, isa::Isa::kRv64Gc);
  if (first.is_jump() || first.is_conditional_branch() || first.op == isa::Op::kAuipc ||
      shape.routines.front().loops_to_entry) {
    throw InputError(fmt::format("a trap cannot probe '{}', whose first instruction cannot be moved", shape.name),
                     {.where = program.name,
                      .notes = {"it depends on its address, or a loop leads back to it"},
                      .hint = "compile with -fpatchable-function-entry=1, or use another profile.method"});
  }
  std::memcpy(probe.displaced, &word, first.length());
  probe.displaced[first.length() / sizeof probe.displaced[0]] = kCompressedBreakpoint;
  probe.resume = probe.entry + first.length();
  program.set_bytes(probe.entry, std::bit_cast<std::array<std::uint8_t, 2>>(kCompressedBreakpoint));
}

}  // namespace

void add_probes(CompileJob& job, const ProfileConfig& config) {
  const std::filesystem::path firmware = data_dir() / "firmware";
  const bool traps = config.method == kProfileByTraps;
  job.sources.push_back(firmware / "host" / "probes.c");
  job.flags.push_back(fmt::format("-DVP_PROBES_TRAP={:d}", traps));
  if (traps) {
    job.sources.push_back(firmware / "host" / "probe_trap.S");
  } else {
    job.flags.insert(job.flags.end(), {"-finstrument-functions",
                                       "-finstrument-functions-exclude-file-list=firmware/sdk/,firmware/host/probes,"
                                       "pe/profiler.h"});
  }
}

void place_probes(Image& program, ProfilePlan& plan) {
  const std::optional<Image::Symbol> table = program.find("vp_probes");
  if (!table) {
    throw InputError(
        fmt::format("the method '{}' is compiled into the program, and this one is linked already", plan.method),
        {.where = program.name, .hint = "give its .c files instead, or use profile.method = \"pe\""});
  }
  if (plan.functions.size() > VP_MAX_PROBES) {
    throw InputError(fmt::format("the method '{}' takes {} functions at most", plan.method, VP_MAX_PROBES),
                     {.where = program.name, .hint = "profile fewer at a time"});
  }
  plan.probes = table->address;
  for (std::size_t index = 0; index < plan.functions.size(); ++index) {
    VpProbe probe{};
    probe.entry = plan.functions[index].shape.entry();
    if (plan.method == kProfileByTraps) displace_entry(program, plan.functions[index].shape, probe);
    program.set_bytes(plan.probes + index * sizeof probe, std::bit_cast<ProbeBytes>(probe));
  }
}

void ProbeWatch::serve(const Events& gains) {
  for (std::size_t index = 0; index < probes_.size(); ++index) {
    ProbeBytes bytes{};
    check(soc_.core(plan_.core).tile.peek(plan_.probes + index * bytes.size(), bytes), "the probes are not in memory");
    const auto now = std::bit_cast<VpProbe>(bytes);
    Probe& probe = probes_[index];
    const auto cycles = static_cast<std::int64_t>(now.cycles);
    if (probe.depth != 0 && now.depth != 0 && cycles == probe.seen.events.cycles) probe.open = probe.open + gains;
    probe.depth = now.depth;
    probe.seen.calls = now.calls;
    probe.seen.events.cycles = cycles;
    for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
      const auto member = kEventFields.at(1 + event).member;
      const std::int64_t added = static_cast<std::int64_t>(now.events[event]) - probe.seen.events.*member;
      if (added == 0) continue;
      probe.seen.events.*member += added;
      probe.laps.*member += unwrapped(added, std::exchange(probe.open.*member, 0), kEventCounterBits) - added;
    }
  }
}

FunctionResults ProbeWatch::results() const {
  FunctionResults results;
  for (std::size_t index = 0; index < probes_.size(); ++index) {
    const Probe& probe = probes_[index];
    FunctionResult& result = results[plan_.functions[index].shape.name];
    result.measured = {probe.seen.calls, probe.seen.events + probe.laps};
    result.unfinished_calls = probe.depth;
    if (probe.depth != 0) result.partial.insert(kUnseenReturns);
  }
  return results;
}

}  // namespace vp
