#pragma once

#include "common/table.h"
#include "platform/report/report.h"

namespace vp {

/// The main figures that differ from each run's last result in the same folder.
Table changes_table(const Report& report);
/// What firmware declared with VP_METRIC.
Table metrics_table(const Report& report);

}  // namespace vp
