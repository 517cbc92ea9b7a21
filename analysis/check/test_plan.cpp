#include "analysis/check/test_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/check/method.h"
#include "common/text.h"

namespace vp::cone {
namespace {

using SetCounts = std::map<CounterSet, std::uint64_t>;

/// Each pattern of gaps that is tested costs a cone and a part of the error level.
constexpr std::size_t kMostPatterns = 32;

/// The samples that have some counters.
struct Cover {
  std::uint64_t samples = 0;
  /// All the counters that they share. Equal sets mean the same samples.
  CounterSet shared;
};

Cover cover_of(const SetCounts& sets, const CounterSet& wanted) {
  Cover cover{.shared = CounterSet(wanted.size(), true)};
  for (const auto& [set, samples] : sets) {
    if (!has_all(set, wanted)) continue;
    cover.samples += samples;
    for (std::size_t counter = 0; counter < set.size(); ++counter) {
      if (!set[counter]) cover.shared[counter] = false;
    }
  }
  return cover;
}

struct Projections {
  /// The largest first, which is that of all the measured counters.
  std::vector<CounterSet> chosen;
  /// The samples whose patterns are beyond kMostPatterns.
  std::uint64_t samples_left_out = 0;
};

/// Where b is missing, a <= b and b <= c leave a <= c to be tested, which only the cone without b shows.
Projections projections_for(const Observation& observation, const SetCounts& sets) {
  CounterSet measured(observation.counters());
  for (std::size_t counter = 0; counter < measured.size(); ++counter) measured[counter] = observation.measured(counter);
  std::vector<std::pair<CounterSet, std::uint64_t>> patterns(sets.begin(), sets.end());
  std::ranges::stable_sort(patterns, std::greater<>(), [](const auto& pattern) { return pattern.second; });

  Projections result{.chosen = {measured}};
  const auto size_of = [](const CounterSet& set) { return std::ranges::count(set, true); };
  const auto is_new = [&](const CounterSet& set) {
    return size_of(set) != 0 && std::ranges::count(result.chosen, set) == 0;
  };
  if (CounterSet shared = cover_of(sets, CounterSet(measured.size())).shared; is_new(shared)) {
    result.chosen.push_back(std::move(shared));
  }
  const std::size_t most = result.chosen.size() + kMostPatterns;
  for (const auto& [set, samples] : patterns) {
    if (!is_new(set)) continue;
    if (result.chosen.size() < most) {
      result.chosen.push_back(set);
    } else {
      result.samples_left_out += samples;
    }
  }
  std::ranges::stable_sort(result.chosen, std::greater<>(), size_of);
  return result;
}

std::vector<Series> series_for(const Observation& observation, const SetCounts& sets,
                               const std::vector<CounterSet>& projections, const ConeSource& cone_for,
                               const CheckOptions& options) {
  std::vector<Series> plan;
  std::set<Vector> planned;
  for (const CounterSet& projection : projections) {
    const MeasuredCone& cone = cone_for(projection);
    const Cover all = cover_of(sets, projection);
    std::vector<const HalfSpace*> with_all;
    std::map<CounterSet, std::vector<const HalfSpace*>> with_more_samples;
    for (const HalfSpace& constraint : cone.constraints()) {
      if (sets.size() == 1) {
        with_all.push_back(&constraint);
        continue;
      }
      Vector row = cone.in_whole_model(constraint.row);
      const Cover cover = cover_of(sets, counters_of(row));
      if (cover.samples == 0 || !planned.insert(std::move(row)).second) continue;
      (cover.samples == all.samples ? with_all : with_more_samples[cover.shared]).push_back(&constraint);
    }
    if (all.samples != 0 && cone.can_be_refuted()) {
      plan.emplace_back(observation, cone, std::move(with_all), true, options);
    }
    for (auto& [shared, constraints] : with_more_samples) {
      plan.emplace_back(observation, cone, std::move(constraints), false, options);
    }
  }
  return plan;
}

}  // namespace

TestPlan plan_tests(const Observation& observation, const ConeSource& cone_for, const CheckOptions& options) {
  const SetCounts sets = observation.counter_sets();
  const Projections projections = projections_for(observation, sets);
  TestPlan plan;
  plan.series = series_for(observation, sets, projections.chosen, cone_for, options);

  const MeasuredCone& measured = cone_for(projections.chosen.front());
  bool tested_as_a_whole = false;
  std::size_t too_rare = 0;
  for (const Series& series : plan.series) {
    if (!series.joint()) continue;
    const bool testable = can_test(observation, series.whole().size(), options);
    if (&series.cone() == &measured) {
      tested_as_a_whole = testable;
    } else if (!testable) {
      ++too_rare;
    }
  }
  if (too_rare != 0) {
    plan.notes.push_back(fmt::format("too few samples have the counters to test {} of the patterns of gaps", too_rare));
  }
  if (projections.samples_left_out != 0) {
    plan.notes.push_back(fmt::format(
        "only the {} commonest patterns of gaps have tests of their own, which leaves out those of {} of {} samples",
        kMostPatterns, with_commas(projections.samples_left_out), with_commas(observation.samples())));
    if (plan.series.empty()) plan.shortfall = "the model allows any values in the patterns of gaps that were tested";
  }
  if (!measured.complete() && !tested_as_a_whole) {
    plan.shortfall =
        "the model is too large to list its facets, and too few samples have all the measured counters "
        "to test it as a whole: measure them together, or leave some out";
  }
  return plan;
}

}  // namespace vp::cone
