#pragma once

#include <vector>

#include "platform/report/report.h"
#include "platform/report/table.h"

namespace vp {

/// Each core's bandwidth, and what regulation did to it.
std::vector<Table> cores_tables(const Report& report);

}  // namespace vp
