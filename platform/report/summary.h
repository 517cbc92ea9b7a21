#pragma once

#include <cstddef>
#include <string>

#include "platform/report/report.h"

namespace vp {

inline constexpr std::size_t kSummaryWidth = 100;

/// Tables of the runs, cores, variations and expectations; for --program, a single line.
std::string summary(const Report& report);

}  // namespace vp
