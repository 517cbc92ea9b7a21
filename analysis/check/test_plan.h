#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/check/series.h"

namespace vp::cone {

/// The model's cone on these counters. It must outlive the plan.
using ConeSource = std::function<const MeasuredCone&(const CounterSet&)>;

struct TestPlan {
  /// Without gaps there is one, which is joint. Otherwise the joint series with the most counters comes first.
  std::vector<Series> series;
  /// On the patterns of gaps that go without a test of their own.
  std::vector<std::string> notes;
  /// If not empty, why these tests can refute the model but not pass it.
  std::string shortfall;
};

/// Gives each constraint all the samples that have its counters, and leaves out those that no sample serves.
TestPlan plan_tests(const Observation& observation, const ConeSource& cone_for, const CheckOptions& options);

}  // namespace vp::cone
