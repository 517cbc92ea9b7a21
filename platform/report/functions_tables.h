#pragma once

#include <vector>

#include "common/table.h"
#include "platform/report/report.h"

namespace vp {

/// The profiled functions: their figures, the error of those, and what changed from the baseline.
std::vector<Table> functions_tables(const Report& report);

}  // namespace vp
