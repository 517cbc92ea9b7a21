#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/profile/partial.h"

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

/// Callees are included. A call inside another of the same function adds only to `calls`.
struct FunctionTotals {
  std::uint64_t calls = 0;
  Events events;
};

struct FunctionResult {
  FunctionTotals measured;
  /// Calls that took less time than a reading does. Their events are missing or inexact.
  std::uint64_t short_calls = 0;
  /// Calls that had not returned when the run ended.
  std::uint64_t unfinished_calls = 0;
  /// The simulator's own tallies.
  FunctionTotals truth;
  /// `measured` less `truth`.
  Events error;
  /// The largest error of any one call, without its sign. Probes on the core keep no calls.
  std::optional<Events> worst_call_error;
  PartialCauses partial;
  /// The compiler's copies that are not profiled themselves, and the lines of those that it has inlined. Only warnings
  /// name them.
  std::vector<std::string> unwatched_clones;
  std::vector<std::string> inlined_at;
};
using FunctionResults = std::map<std::string, FunctionResult>;

/// Of a path in a run's object in results.json.
inline bool is_partial(const FunctionResults& functions, std::string_view path) {
  return std::ranges::any_of(functions,
                             [path](const auto& named) { return is_partial(named.first, named.second.partial, path); });
}

struct ProfileResult {
  unsigned core = 0;
  /// How often the run was simulated.
  unsigned passes = 1;
  /// When the profiler was ready, and how long a core's first instruction had to wait for that.
  std::uint64_t armed_cycle = 0;
  std::uint64_t held_cycles = 0;
};

template <typename Visit>
void visit_fields(Events& events, const Visit& visit) {
  for (const EventField& field : kEventFields) visit(field.name, events.*field.member);
}

template <typename Visit>
void visit_fields(FunctionTotals& totals, const Visit& visit) {
  visit("calls", totals.calls);
  visit_fields(totals.events, visit);
}

template <typename Visit>
void visit_fields(FunctionResult& function, const Visit& visit) {
  visit_fields(function.measured, visit);
  visit("partial", function.partial);
  visit("short_calls", function.short_calls);
  visit("unfinished_calls", function.unfinished_calls);
  visit("truth", function.truth);
  visit("error", function.error);
  visit("worst_call_error", function.worst_call_error);
}

template <typename Visit>
void visit_fields(ProfileResult& profile, const Visit& visit) {
  visit("core", profile.core);
  visit("passes", profile.passes);
  visit("armed_cycle", profile.armed_cycle);
  visit("held_cycles", profile.held_cycles);
}

}  // namespace vp
