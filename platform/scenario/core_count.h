#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/scenario/scenario.h"

// Holds a run's keys to the number of cores that its SoC has.

namespace vp {

inline constexpr std::string_view kCoresKey = "soc.cores";

bool is_key_of_absent_core(std::string_view key, const RunConfig& config);

/// Throws InputError if --harts asks for more.
void check_harts_exist(const RunConfig& config);

/// For a setting of a core that the SoC lacks. Throws InputError if it is a mistake: `count` is the setting of
/// kCoresKey, if there is one, and only one from the command line may leave out a file's program. Returns a notice
/// then.
std::optional<std::string> leave_out(const Setting& setting, const Setting* count, RunConfig& config);

}  // namespace vp
