#pragma once

#include "common/table.h"
#include "platform/report/report.h"

namespace vp {

/// The main figures that differ from each run's last result in the same folder.
Table changes_table(const Report& report);
/// What firmware declared with VP_METRIC.
Table metrics_table(const Report& report);

/// Those that are declared, and have no table of their own.
Table figures_table(const Report& report);

/// Whether a change of this figure is worth a line.
bool is_headline(const std::string& path, unsigned victim);

}  // namespace vp
