#include "analysis/check/test_plan.h"

#include <algorithm>
#include <map>
#include <set>

namespace vp::cone {
namespace {

using SetCounts = std::map<CounterSet, std::uint64_t>;

/// A projection costs time and a part of the error level, so it must gain one sample in this many.
constexpr std::uint64_t kSamplesPerGain = 8;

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

/// Where b is often missing, a <= b and b <= c leave a <= c to be tested, which only the cone without b shows.
std::vector<CounterSet> projections_for(const Observation& observation, const SetCounts& sets) {
  CounterSet measured(observation.counters());
  for (std::size_t counter = 0; counter < measured.size(); ++counter) measured[counter] = observation.measured(counter);
  const auto is_gain = [&](std::uint64_t samples) { return samples * kSamplesPerGain >= observation.samples(); };

  std::vector<CounterSet> projections{measured};
  const auto add = [&](const CounterSet& set) {
    if (std::ranges::count(set, true) != 0 && std::ranges::count(projections, set) == 0) projections.push_back(set);
  };
  for (const auto& [set, samples] : sets) {
    if (is_gain(samples)) add(set);
  }
  if (is_gain(observation.samples() - cover_of(sets, measured).samples)) {
    add(cover_of(sets, CounterSet(measured.size())).shared);
  }
  std::ranges::stable_sort(projections, std::greater<>(),
                           [](const CounterSet& set) { return std::ranges::count(set, true); });
  return projections;
}

}  // namespace

std::vector<Series> plan_tests(const Observation& observation, const ConeSource& cone_for,
                               const CheckOptions& options) {
  const SetCounts sets = observation.counter_sets();
  std::vector<Series> plan;
  std::set<Vector> planned;
  for (const CounterSet& projection : projections_for(observation, sets)) {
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

}  // namespace vp::cone
