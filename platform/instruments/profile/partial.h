#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>

// Why a profile does not have the whole of a figure, and which figures each cause touches.

namespace vp {

using PartialCauses = std::set<std::string>;

inline constexpr const char* kInlinedCopies = "inlined";
inline constexpr const char* kClonedCopies = "cloned";
inline constexpr const char* kSecondAddress = "load_address";
inline constexpr const char* kLostReadings = "lost_readings";
inline constexpr const char* kShortCalls = "short_calls";
inline constexpr const char* kUnseenReturns = "unfinished_calls";
inline constexpr const char* kLongCalls = "long_calls";
inline constexpr const char* kWrappedLatency = "wrapped_latency";
inline constexpr const char* kOtherTasks = "other_tasks";
inline constexpr const char* kSwitchedOut = "switched_out";

/// `figure` is a path below the function's object in results.json.
inline bool is_partial(const PartialCauses& causes, std::string_view figure) {
  const bool is_event = figure == "loads" || figure == "l1d_misses" || figure == "llc_reads" ||
                        figure == "read_latency" || figure == "dram_reads";
  return std::ranges::any_of(causes, [&](const std::string& cause) {
    if (cause == kWrappedLatency) return figure == "read_latency";
    if (cause == kLongCalls) return is_event;
    if (cause == kShortCalls || cause == kUnseenReturns || cause == kSwitchedOut) return is_event || figure == "cycles";
    return true;  // The truth lacks the same calls.
  });
}

/// The same for any path in a run's object.
inline bool is_partial(const std::string& function, const PartialCauses& causes, std::string_view path) {
  const std::string prefix = "functions." + function + '.';
  if (!path.starts_with(prefix)) return false;
  const std::string_view figure = path.substr(prefix.size());
  // Otherwise it is a clone's, as in functions.f.part.0.cycles.
  const std::string_view group = figure.substr(0, figure.rfind('.'));
  return (group == figure || group == "truth" || group == "error" || group == "worst_call_error") &&
         is_partial(causes, figure);
}

/// Follows a figure, or its name, in a table that has no column for the causes.
inline std::string partial_note(bool partial) { return partial ? " (partial)" : ""; }
/// Follows it in one that has.
inline std::string partial_mark(const PartialCauses& causes, std::string_view figure) {
  return is_partial(causes, figure) ? "*" : "";
}

}  // namespace vp
