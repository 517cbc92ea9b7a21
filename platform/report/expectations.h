#pragma once

#include <string>
#include <vector>

#include "platform/report/report.h"

namespace vp {

/// Throws InputError if an expectation names something that its run can never give. For use before anything runs.
void check_expectations(const Experiment& experiment);

ExpectationReport evaluate(const Expectation& expectation, const Report& report);

/// One for each reason for which expectations were skipped.
std::vector<std::string> skip_notices(const Report& report);

/// The path of every number that a run can give.
std::vector<std::string> metric_paths(const RunConfig& config);

/// "RUN.PATH" or "RUN.PATH / RUN.PATH".
std::string formula(const Expectation& expectation);

}  // namespace vp
