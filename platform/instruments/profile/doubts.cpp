#include "platform/instruments/profile/merge_passes.h"

#include <fmt/core.h>

#include <cstdlib>

#include "common/suggest.h"
#include "common/text.h"

namespace vp {
namespace {

/// A core has fewer than four reads open, so in less time not even their latencies add up to a counter's 2^31.
constexpr std::int64_t kLongCallCycles = 1 << 29;
/// Beside a regulator a milestone waits as long as about five readings take. Twice that is no mere delay.
constexpr std::int64_t kLateReadings = 10;
/// Linux tells the PE of a switch a little early. The way out and the way back differ by far less than this.
constexpr std::int64_t kSwitchCycles = 2000;
constexpr const char* kMismatch = "mismatch";

void warn_of_copies(const std::string& name, const FunctionResult& function, std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& lack) {
    warnings.push_back(fmt::format("the figures of {} are partial: they leave out {}", name, lack));
  };
  if (function.partial.contains(kInlinedCopies)) {
    warn(fmt::format("its inlined copies, at {}; declare it __attribute__((noipa)), or compile with -fno-inline",
                     name_list(function.inlined_at)));
  }
  for (const std::string& clone : function.unwatched_clones) {
    warn(
        fmt::format("the calls that go straight to {}, a copy that the compiler made; profile that too, or declare "
                    "the function __attribute__((noipa))",
                    clone));
  }
  if (function.partial.contains(kSecondAddress))
    warn("the calls that run at its load address; give the code that runs there a function of its own");
  if (function.partial.contains(kOtherTasks))
    warn("the calls of other threads, of children and on other cores; only the process's first thread is profiled");
}

void warn_of_calls(const std::string& name, const FunctionResult& function, std::vector<std::string>& warnings) {
  const std::string calls = with_commas(function.measured.calls);
  if (function.short_calls != 0) {
    warnings.push_back(
        fmt::format("{} of {} calls of {} were too short for the PE to follow, so all but their number is partial; "
                    "profile its caller, or raise apmu.clock_percent",
                    with_commas(function.short_calls), calls, name));
  }
  if (function.unfinished_calls != 0) {
    const std::string advice = function.has_events ? "let it return, and compile it with -fno-optimize-sibling-calls"
                                                   : "let it return, with no more than 64 probed calls open";
    warnings.push_back(
        fmt::format("{} of {} calls of {} were not seen to return{}", with_commas(function.unfinished_calls), calls,
                    name, function.partial.contains(kUnseenReturns) ? ", so its figures are partial; " + advice : ""));
  }
  if (function.partial.contains(kMismatch)) {
    warnings.push_back(
        fmt::format("the figures of {} are partial: the PE saw a call begin or end far from where the simulator did; "
                    "take its truth",
                    name));
  }
  if (function.partial.contains(kSwitchedOut)) {
    warnings.push_back(fmt::format(
        "the cycles of {} include those of other tasks, since uprobes time a call that is switched out as a whole; "
        "use profile.method = \"pe\"",
        name));
  }
  if (function.partial.contains(kLostReadings) && !function.has_events) {
    warnings.push_back(
        fmt::format("the figures of {} are partial: the run was cut short, or the kernel's buffer could not "
                    "hold all events; let the run end, and profile fewer calls",
                    name));
  }
  if (function.partial.contains(kLongCalls)) {
    warnings.push_back(fmt::format(
        "the events of {} are partial: a call was so long that a counter may have wrapped; profile its callees", name));
  }
  if (function.partial.contains(kWrappedLatency)) {
    warnings.push_back(
        fmt::format("the read latency of {} is partial: latencies wrapped at 65,536 cycles, as an SPU has 16 bits for "
                    "them; shorten them, or take its truth",
                    name));
  }
}

}  // namespace

void note_unseen_copies(const ProfilePlan& plan, const FunctionShape& shape, FunctionResult& result) {
  if (plan.method == kProfileByHooks) return;  // The compiler copies the hooks too.
  result.inlined_at = shape.inlined_at;
  std::ranges::copy_if(shape.clones, std::back_inserter(result.unwatched_clones), [&plan](const std::string& clone) {
    return std::ranges::none_of(plan.functions, [&clone](const auto& other) { return other.shape.name == clone; });
  });
  if (!result.inlined_at.empty()) result.partial.insert(kInlinedCopies);
  if (!result.unwatched_clones.empty()) result.partial.insert(kClonedCopies);
  if (shape.has_second_address) result.partial.insert(kSecondAddress);
}

std::vector<std::string> dwarf_notices(const ProfilePlan& plan) {
  std::vector<std::string> names;
  for (const ProfilePlan::Function& function : plan.functions) {
    if (function.shape.lacks_dwarf) names.push_back(function.shape.name);
  }
  if (names.empty() || plan.method == kProfileByHooks) return {};
  return {
      fmt::format("the program has no DWARF for {}, so any inlined copies are left out unmarked; compile with -g, and "
                  "without -gsplit-dwarf",
                  name_list(names))};
}

PartialCauses doubts_about(const Call& call, const std::optional<Call>& truth, std::int64_t reading_cycles) {
  PartialCauses causes;
  if (call.status == Call::Status::kShort) causes.insert(kShortCalls);
  const std::int64_t error = truth ? std::abs(call.events.cycles - truth->events.cycles) : 0;
  const std::int64_t allowed = kLateReadings * reading_cycles + (truth ? truth->switches * kSwitchCycles : 0);
  if (call.status == Call::Status::kUnfinished) {
    // One that is still running when a simulated run ends is measured up to there.
    if (!truth || truth->status != Call::Status::kUnfinished || error > allowed) causes.insert(kUnseenReturns);
  } else if (error > allowed) {
    causes.insert(kMismatch);
  }
  if (!truth && call.events.cycles >= kLongCallCycles) causes.insert(kLongCalls);
  if (truth && truth->has_wrapped_latency) causes.insert(kWrappedLatency);
  return causes;
}

std::vector<std::string> profile_warnings(const FunctionResults& functions) {
  std::vector<std::string> warnings;
  for (const auto& [name, function] : functions) {
    if (function.measured.calls != function.truth.calls) {
      warnings.push_back(fmt::format("the profiler counted {} calls of {}, and the simulator {}",
                                     with_commas(function.measured.calls), name, with_commas(function.truth.calls)));
    } else if (function.measured.calls == 0 && function.partial.empty()) {
      warnings.push_back(fmt::format("{} was never called on the profiled core; it may have been inlined", name));
    }
    warn_of_copies(name, function, warnings);
    warn_of_calls(name, function, warnings);
  }
  return warnings;
}

}  // namespace vp
