#pragma once

#include <cstddef>

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/check/verdict.h"
#include "platform/report/html/html.h"

namespace vp::cone {

/// The violation's coefficient for each of the model's counters.
Vector constraint_row(const Model& model, const Violation& violation);

/// How many one-sided tests share the error level. It finds the model's facets, which may take long.
std::size_t count_tests(const Model& model);

/// The excess over time, and the confidence region of the constraint's two main counters against the cone.
/// `observation` has the model's counters.
html::Html constraint_charts(const Model& model, const Violation& violation, const Observation& observation,
                             const CheckOptions& options, std::size_t tests);

}  // namespace vp::cone
