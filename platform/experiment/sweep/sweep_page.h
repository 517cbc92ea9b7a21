#pragma once

#include <string>

#include "platform/experiment/sweep/sweep_table.h"

namespace vp::sweep {

/// The text of report.html.
std::string sweep_page(const SweepTable& table);

}  // namespace vp::sweep
