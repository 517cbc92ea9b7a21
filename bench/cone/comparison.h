#pragma once

namespace vp::cone {

/// Prints, as a Markdown table, how often each region refutes the same seeded observations.
void print_region_comparison();

}  // namespace vp::cone
