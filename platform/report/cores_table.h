#pragma once

#include <vector>

#include "common/table.h"
#include "platform/report/report.h"

namespace vp {

/// Each core's bandwidth, what regulation did to it, and how well each run's regulator did.
std::vector<Table> cores_tables(const Report& report);
/// The last of those tables alone.
Table regulators_table(const Report& report);

}  // namespace vp
