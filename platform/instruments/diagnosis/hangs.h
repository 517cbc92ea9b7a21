#pragma once

#include <optional>
#include <string>

#include "platform/instruments/diagnosis/diagnosis.h"

namespace vp {

/// Long enough to call it a hang.
bool halted_for_good(const RunState& run, unsigned core);
/// The run is there to measure this core, so the others' progress leads nowhere without it.
bool ends_when_halted(const RunState& run, unsigned core);
/// What has happened, if the run can be seen to go nowhere.
std::optional<std::string> find_hang(const RunState& run);

}  // namespace vp
