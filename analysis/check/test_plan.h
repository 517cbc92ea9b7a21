#pragma once

#include <functional>
#include <vector>

#include "analysis/check/series.h"

namespace vp::cone {

/// The model's cone on these counters. It must outlive the plan.
using ConeSource = std::function<const MeasuredCone&(const CounterSet&)>;

/// Gives each constraint all the samples that have its counters, and leaves out those that no sample serves. Without
/// gaps there is one series, which is joint. Otherwise the joint series with the most counters comes first.
std::vector<Series> plan_tests(const Observation& observation, const ConeSource& cone_for, const CheckOptions& options);

}  // namespace vp::cone
