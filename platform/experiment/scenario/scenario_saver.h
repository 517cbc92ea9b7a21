#pragma once

#include <filesystem>
#include <string>

#include "platform/experiment/scenario/scenario_runner.h"

namespace vp {

/// Simulates the runs up to `point`, which is a cycle or a symbol, and writes their states into one file. Runs with the
/// same programs and firmware share the first one's. If one ends before that, it says why, writes nothing, and returns
/// how the run ended. Throws InputError and Interrupted.
RunStatus save_scenario(const ScenarioRequest& request, const std::string& point, const std::filesystem::path& file,
                        const Simulator& simulator, const Terminal& terminal);

}  // namespace vp
