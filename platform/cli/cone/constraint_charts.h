#pragma once

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/check/verdict.h"
#include "platform/report/html/html.h"

namespace vp::cone {

/// The violation's coefficient for each of the model's counters.
Vector constraint_row(const Model& model, const Violation& violation);

/// The excess over time, and the confidence region of the constraint's two main counters against the cone.
/// `observation` has the model's counters.
html::Html constraint_charts(const Model& model, const Violation& violation, const Observation& observation,
                             const CheckOptions& options);

}  // namespace vp::cone
