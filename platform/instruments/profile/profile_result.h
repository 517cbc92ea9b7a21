#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/instruments/profile/partial.h"
#include "platform/instruments/profile/profile_config.h"
#include "platform/sim/run_result.h"

namespace vp {

/// What is attributed: counts since the start, over a call, or a difference of two.
struct Events {
  std::int64_t cycles = 0;
  std::int64_t loads = 0;
  std::int64_t l1d_misses = 0;
  std::int64_t llc_reads = 0;
  std::int64_t read_latency = 0;
  std::int64_t dram_reads = 0;

  bool operator==(const Events&) const = default;
};

struct EventField {
  const char* name;
  std::int64_t Events::*member;
};
/// After the cycles, in the order of the profiler's counters.
inline constexpr std::array<EventField, 6> kEventFields = {{{"cycles", &Events::cycles},
                                                            {"loads", &Events::loads},
                                                            {"l1d_misses", &Events::l1d_misses},
                                                            {"llc_reads", &Events::llc_reads},
                                                            {"read_latency", &Events::read_latency},
                                                            {"dram_reads", &Events::dram_reads}}};

inline Events operator+(Events one, const Events& other) {
  for (const EventField& field : kEventFields) one.*field.member += other.*field.member;
  return one;
}

inline Events operator-(Events one, const Events& other) {
  for (const EventField& field : kEventFields) one.*field.member -= other.*field.member;
  return one;
}

inline Events greater_of_each(Events one, const Events& other) {
  for (const EventField& field : kEventFields) one.*field.member = std::max(one.*field.member, other.*field.member);
  return one;
}

// register.cpp says what the fields of these three mean.

struct FunctionTotals {
  std::uint64_t calls = 0;
  Events events;
};

struct FunctionResult {
  FunctionTotals measured;
  std::uint64_t short_calls = 0;
  std::uint64_t unfinished_calls = 0;
  FunctionTotals truth;
  Events error;
  std::optional<Events> worst_call_error;
  PartialCauses partial;
  /// Uprobes give only calls and cycles.
  bool has_events = true;
  /// The compiler's copies that are not profiled themselves, and the lines of those that it has inlined. Only warnings
  /// name them.
  std::vector<std::string> unwatched_clones;
  std::vector<std::string> inlined_at;

  /// Whether the profiler has measured this figure.
  bool gives(std::string_view figure) const { return has_events || figure == "calls" || figure == "cycles"; }
};
using FunctionResults = std::map<std::string, FunctionResult>;

struct ProfileResult {
  unsigned core = 0;
  unsigned passes = 1;
  std::uint64_t armed_cycle = 0;
  std::uint64_t held_cycles = 0;
};

VP_JSON_FIELDS(Events, cycles, loads, l1d_misses, llc_reads, read_latency, dram_reads)
VP_JSON_FIELDS(ProfileResult, core, passes, armed_cycle, held_cycles)
void to_json(Json& json, const FunctionResult& function);
void from_json(const Json& written, FunctionResult& function);

inline FunctionResults functions_of(const RunResult& result) { return result.stats.get<FunctionResults>("functions"); }
/// Of a path in a run's object in results.json.
bool is_partial(const RunResult& result, std::string_view path);
/// Those of the numbers that this profile will give.
std::vector<std::string> function_paths(const ProfileConfig& profile);

}  // namespace vp
