#pragma once

#include "analysis/trace/name_matcher.h"
#include "analysis/trace/read_trace.h"
#include "analysis/trace/table_layout.h"
#include "common/text_file.h"

namespace vp::cone {

/// Reads a row of increments per sample. `layout` was found in the preview of `lines`.
std::vector<TraceInfo> read_table(LineReader& lines, const TableLayout& layout, const NameMatcher& matcher,
                                  const Workloads& workloads);

}  // namespace vp::cone
