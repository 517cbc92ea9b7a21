#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "analysis/check/checker.h"
#include "analysis/model/family.h"

namespace vp::cone {

using Counts = std::vector<std::optional<std::uint64_t>>;
using Rows = std::vector<Counts>;

/// The counters are b, then a.
inline constexpr const char* kAtMost = "FLOW { incr b; switch A { Yes => incr a; No => pass; }; done; }";
inline constexpr const char* kEqual = "FLOW { incr b; incr a; done; }";
/// a <= c and b <= c. The counters are c, a, b.
inline constexpr const char* kTwoBounds =
    "FLOW { incr c; switch A { Yes => incr a; No => pass; }; switch B { Yes => incr b; No => pass; }; done; }";

inline void PrintTo(Outcome outcome, std::ostream* out) { *out << to_string(outcome); }

inline Observation observe(const Rows& rows) {
  Observation observation(rows.at(0).size());
  for (const Counts& row : rows) observation.add(row);
  return observation;
}

inline Verdict check_rows(const std::string& fdl, const Rows& rows, const CheckOptions& options = {}) {
  return Checker(instantiate(parse_family(fdl))).check(observe(rows), options);
}

inline Verdict check_with_noise(const std::string& fdl, const Rows& rows, Noise noise,
                                const CheckOptions& options = {}) {
  Observation observation = observe(rows);
  observation.set_noise(std::move(noise));
  return Checker(instantiate(parse_family(fdl))).check(observation, options);
}

inline Rows operator+(Rows first, const Rows& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline std::vector<std::string> texts_of(const Verdict& verdict) {
  std::vector<std::string> texts;
  texts.reserve(verdict.violations.size());
  for (const Violation& violation : verdict.violations) texts.push_back(violation.text);
  return texts;
}

/// What the verdict's flows count in all.
inline std::map<std::string, double> explained_by(const Verdict& verdict) {
  std::map<std::string, double> totals;
  for (const PathFlow& flow : verdict.flows) {
    for (const NamedTerm& term : flow.signature) totals[term.counter] += flow.requests * term.value.get_d();
  }
  return totals;
}

}  // namespace vp::cone
