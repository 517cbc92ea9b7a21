#pragma once

#include "platform/experiment/sweep/sweep_table.h"
#include "platform/report/html/html.h"

namespace vp::sweep {

/// A chart for each combination of the axes that the plot leaves over.
html::Html plot_charts(const SweepTable& table, const Plot& plot);
/// For a table with a search: the answers as bars, and each point's slowdown over the shares that were tried.
html::Html search_charts(const SweepTable& table);

}  // namespace vp::sweep
