#pragma once

#include <cstddef>
#include <string>

#include "common/table.h"
#include "platform/report/report.h"

namespace vp {

inline constexpr std::size_t kSummaryWidth = 100;

/// Tables of the runs, cores, variations and expectations; for --program, a single line.
std::string summary(const Report& report);

/// The part of it that sets the runs against the scenario's variations, expectations and models.
std::vector<Table> judgement_tables(const Report& report);

}  // namespace vp
