#pragma once

#include "analysis/trace/name_matcher.h"
#include "analysis/trace/perf_lines.h"
#include "analysis/trace/read_trace.h"
#include "common/text_file.h"

namespace vp::cone {

/// Reads the output of `perf stat`. A sample is an interval of -I, or else a whole run.
TraceInfo read_perf(LineReader& lines, const PerfDialect& dialect, const NameMatcher& matcher, const SampleSink& sink);

}  // namespace vp::cone
