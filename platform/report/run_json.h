#pragma once

#include "platform/report/report.h"

// The parts of results.json that a sweep has in common with a scenario.

namespace vp {

Json config_json(const RunConfig& config);
Json configured_run_json(const RunReport& run);

}  // namespace vp
