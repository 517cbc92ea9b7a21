#pragma once

#include <nlohmann/json_fwd.hpp>

#include "platform/report/report.h"

// The parts of results.json that a sweep has in common with a scenario.

namespace vp {

nlohmann::ordered_json config_json(const RunConfig& config);
nlohmann::ordered_json configured_run_json(const RunReport& run);

}  // namespace vp
